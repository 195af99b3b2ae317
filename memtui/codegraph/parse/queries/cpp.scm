(namespace_definition name: (_) @name) @opens
(namespace_definition !name body: (_ (function_definition declarator: (_) @name @static) @function))
(function_definition declarator: (_) @name @owner) @extension @function
(function_definition (storage_class_specifier) @static declarator: (_) @name (#eq? @static "static")) @function
(function_definition
  declarator: (function_declarator declarator: (identifier) @target parameters: (parameter_list . (_) . (_) @name))
  (#match? @target "^(TYPED_)?TEST(_[FP])?$")) @test
(field_declaration declarator: (function_declarator declarator: [(field_identifier) (operator_name)]) @name) @function
(field_declaration declarator: (pointer_declarator declarator: (function_declarator)) @name) @function
(field_declaration declarator: (reference_declarator (function_declarator)) @name) @function
(field_declaration_list (declaration declarator: (function_declarator) @name) @function)
(field_declaration_list (template_declaration (declaration declarator: (function_declarator) @name) @function))
(preproc_function_def name: (_) @name @static @global) @function
(class_specifier name: (_) @name body: (_)) @class
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class
(enum_specifier name: (_) @name body: (_)) @class
(class_specifier name: (qualified_identifier) @owner body: (_)) @extension
(struct_specifier name: (qualified_identifier) @owner body: (_)) @extension
(type_definition type: (_) @alias declarator: (_) @name) @type
(alias_declaration name: (_) @name type: (_) @alias) @type
(lambda_expression) @closure
[(compound_statement) (for_statement) (for_range_loop) (if_statement) (catch_clause)] @block

(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
(return_statement (_) @return)

(preproc_def name: (_) @hoist) @statement
(enumerator name: (_) @hoist) @statement
((enum_specifier name: (_) body: (_ (enumerator name: (_) @hoist @unscoped))) @_enum
  (#not-match? @_enum "^enum (class|struct)"))
(field_declaration type: (_) @declared declarator: (_) @hoist) @statement
(parameter_declaration type: (_) @declared declarator: (_) @bind)
(optional_parameter_declaration type: (_) @declared declarator: (_) @bind)
(declaration type: (_) @declared declarator: (_) @bind) @statement
(declaration declarator: (init_declarator value: (_) @value) @bind)
(for_range_loop type: (_) @declared declarator: (_) @bind right: (_) @each)

[(preproc_include) (using_declaration) (namespace_alias_definition)] @import

[(call_expression) (new_expression) (compound_literal_expression)] @call
(compound_statement (declaration declarator: [(identifier) (function_declarator)]) @call)
(declaration declarator: (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)])) @call
; `Cart cart(NewItems());` parses as a prototype.
(compound_statement (declaration declarator: (function_declarator parameters: (parameter_list
  (parameter_declaration type: (type_identifier) declarator: (abstract_function_declarator)) @call))))
(_ type: (_) @type_use)
(argument_list [(identifier) (qualified_identifier)] @use)
(initializer_list [(identifier) (qualified_identifier)] @use)
(binary_expression [(identifier) (qualified_identifier)] @use)
(assignment_expression [(identifier) (qualified_identifier)] @use)
(return_statement [(identifier) (qualified_identifier)] @use)
(init_declarator value: [(identifier) (qualified_identifier)] @use)
(pointer_expression argument: [(identifier) (qualified_identifier)] @use)
(field_expression argument: (identifier) @use)
(field_expression) @use
