(abstract_class_declaration name: (_) @name) @class
(export_statement "default" @exported declaration: (abstract_class_declaration name: (_) @name) @class)
(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_definition name: (_) @name parameters: (_) @parameters) @function
(enum_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name value: (_) @alias) @type
(internal_module name: (identifier) @name body: (_) @body) @namespace
(interface_declaration body: (_ (method_signature name: (_) @name) @function))
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @function))
(abstract_method_signature name: (_) @name) @function
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @body) @function
[(function_type) (function_signature) (call_signature) (construct_signature)] @closure
(class_body (method_signature) @closure)
(interface_declaration body: (_ (method_signature name: (_) @name "?" @optional) @function))
(interface_declaration body: (_ (property_signature name: (_) @hoist "?" @optional)))
(type_alias_declaration value: (object_type (property_signature name: (_) @hoist "?" @optional)))
(variable_declarator type: (_) @implements value: (object) @object)
(satisfies_expression . (object) @object . (_) @implements)
(as_expression . (object) @object . (_) @implements)
(return_statement (object) @object @returned)
(arrow_function body: (parenthesized_expression (object) @object @returned))

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause (_) @base)
(_ return_type: (type_annotation) @returns)

(type_parameter name: (_) @hoist constraint: (constraint (_) @value))
(variable_declarator name: (_) @bind type: (_) @declared)
(public_field_definition name: (_) @hoist) @statement
(public_field_definition name: (_) @hoist type: (_) @declared)
(public_field_definition name: (_) @hoist value: (_) @value)
(interface_declaration body: (_ (property_signature name: (_) @hoist type: (_) @declared) @statement))
(type_alias_declaration value: (object_type (property_signature name: (_) @hoist type: (_) @declared) @statement))
(required_parameter pattern: (_) @bind @implied)
(optional_parameter pattern: (_) @bind)
(required_parameter pattern: (_) @bind type: (_) @declared)
(optional_parameter pattern: (_) @bind type: (_) @declared)
(required_parameter [(accessibility_modifier) "readonly"] @field pattern: (_) @bind)

(type_identifier) @use
