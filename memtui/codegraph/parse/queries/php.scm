(namespace_definition name: (_) @name body: (_)) @opens
(namespace_definition name: (_) @name @rest_of_file !body) @opens
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(arrow_function) @closure
[(else_clause) (else_if_clause) (case_statement) (foreach_statement) (while_statement) (catch_clause)] @branch
(if_statement body: (_) @branch)

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @mixin)
(_ return_type: (_) @type_use)
(return_statement (_) @return)

(const_element . (name) @hoist) @statement
(enum_case name: (_) @hoist) @statement
(property_declaration (property_element . (variable_name) @hoist)) @statement
(property_declaration type: (_) @declared (property_element . (variable_name) @hoist))
(simple_parameter name: (_) @bind)
(simple_parameter type: (_) @declared name: (_) @bind)
(variadic_parameter name: (_) @bind)
(property_promotion_parameter name: (_) @bind @field)
(property_promotion_parameter type: (_) @declared name: (_) @bind)
(assignment_expression left: (_) @bind right: (_) @value)
(foreach_statement . (_) @each "as" [(variable_name) (pair) (by_ref) (list_literal)] @bind)
(catch_clause type: (_) @declared name: (_) @bind)
(if_statement
  condition: (_ (binary_expression left: (variable_name) @narrow "instanceof" right: (_) @declared))
  body: (_) @within)

[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import

[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression) (object_creation_expression)] @call
(_ type: (_) @type_use)
(binary_expression "instanceof" right: (_) @use)
(scoped_call_expression scope: [(name) (qualified_name)] @use)
[(class_constant_access_expression) (member_access_expression)] @use
