(package_declaration [(identifier) (scoped_identifier)] @package)
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name @constructor) @function
(class_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(lambda_expression) @closure
(object_creation_expression type: (_) @implements (class_body) @object)
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @block

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(method_declaration type: (_) @returns)

(field_declaration type: (_) @declared declarator: (variable_declarator name: (_) @hoist)) @statement
(constant_declaration type: (_) @declared declarator: (variable_declarator name: (_) @hoist)) @statement
(enum_declaration name: (_) @declared body: (_ (enum_constant name: (_) @hoist) @statement))
(local_variable_declaration type: (_) @declared declarator: (variable_declarator name: (_) @bind))
(local_variable_declaration declarator: (variable_declarator name: (_) @bind value: (_) @value))
(type_parameter (type_identifier) @hoist (type_bound . (_) @value))
(formal_parameter type: (_) @declared name: (_) @bind)
(spread_parameter (variable_declarator name: (_) @bind))
(catch_formal_parameter (catch_type . (_) @declared) name: (_) @bind)
(resource type: (_) @declared name: (_) @bind value: (_) @value)
(enhanced_for_statement type: (_) @declared name: (_) @bind value: (_) @each)
(instanceof_expression right: (_) @declared name: (_) @bind)
(lambda_expression parameters: (identifier) @bind @implied)
(inferred_parameters (identifier) @bind)

(import_declaration) @import

[(method_invocation) (object_creation_expression)] @call
(argument_list [(identifier) (field_access)] @use)
(binary_expression (identifier) @use)
[(type_identifier) (method_reference)] @use
