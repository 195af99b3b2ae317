(function_definition declarator: (_) @name) @function
(function_definition (storage_class_specifier) @static declarator: (_) @name (#eq? @static "static")) @function
(preproc_function_def name: (_) @name @static) @function
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class
(enum_specifier name: (_) @name body: (_) @body) @class
(type_definition declarator: (_) @name) @type
[(compound_statement) (for_statement)] @block
(declaration declarator: [(function_declarator) (pointer_declarator)] @closure)

(preproc_def name: (_) @hoist) @statement
(parameter_declaration declarator: (_) @bind)
(declaration declarator: [(init_declarator) (identifier) (array_declarator)] @bind) @statement

(preproc_include) @import

(call_expression) @call
(argument_list (identifier) @use)
(initializer_list (identifier) @use)
(initializer_pair value: (identifier) @use)
(assignment_expression right: (identifier) @use)
(binary_expression (identifier) @use)
(type_identifier) @use
