(namespace_declaration name: (_) @name) @opens
(file_scoped_namespace_declaration name: (_) @name @rest_of_file) @opens
(method_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name @constructor) @function
(property_declaration name: (_) @name) @getter
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(delegate_declaration name: (_) @name) @type
(class_declaration (modifier) @reopens (#eq? @reopens "partial")) @class
(struct_declaration (modifier) @reopens (#eq? @reopens "partial")) @class
(record_declaration (modifier) @reopens (#eq? @reopens "partial")) @class
[(lambda_expression) (anonymous_method_expression) (operator_declaration) (indexer_declaration)] @closure
[(block) (for_statement) (catch_clause) (using_statement)] @block

(base_list (_) @base)

(type_parameter_constraints_clause . (identifier) @hoist . (type_parameter_constraint) @bound)
(enum_member_declaration name: (_) @hoist) @statement
(variable_declaration type: (_) @declared (variable_declarator name: (_) @bind) @implied) @statement
(parameter name: (_) @bind)
(parameter type: (_) @declared name: (_) @bind)
(lambda_expression (parameter_list (parameter name: (_) @bind @implied)))
(parameter_list type: (_) @declared name: (_) @bind)
(record_declaration (parameter_list (parameter name: (_) @bind) @statement))
(catch_declaration type: (_) @declared name: (_) @bind)
(declaration_pattern type: (_) @declared name: (_) @bind)
(declaration_expression type: (_) @declared name: (_) @bind)

(using_directive) @import

[(invocation_expression) (object_creation_expression) (implicit_object_creation_expression) (constructor_initializer)] @call
(_ type: (_) @type_use)
(type_argument_list (_) @type_use)
(as_expression right: (_) @type_use)
(argument (identifier) @use .)
(binary_expression (identifier) @use)
(assignment_expression right: (identifier) @use)
(return_statement (identifier) @use)
(member_access_expression expression: (identifier) @use)
[(member_access_expression) (member_binding_expression)] @use
