(package_header . (_) @package)
(function_declaration name: (_) @name) @function
(function_declaration (modifiers (visibility_modifier) @static) name: (_) @name (#eq? @static "private")) @function
(class_declaration name: (_) @name) @class
(class_declaration "interface" name: (_) @name) @interface
(object_declaration name: (_) @name) @class
(object_literal) @object
[(lambda_literal) (anonymous_function) (secondary_constructor) (anonymous_initializer) (getter) (setter)] @closure
[(for_statement) (catch_block) (when_expression)] @block

(delegation_specifier) @base
(function_body . (_) @return)

(type_parameter . (_) @hoist (user_type) @bound)
(property_declaration (variable_declaration . (_) @bind)) @statement @implied
(multi_variable_declaration (variable_declaration . (_) @bind))
(for_statement (variable_declaration . (_) @bind @implied))
(lambda_parameters (variable_declaration . (_) @bind @implied))
(lambda_literal) @hoist @implied
(function_value_parameters (parameter . (_) @bind @implied))

[(call_expression) (infix_expression)] @call
(user_type) @type_use
[(navigation_expression) (callable_reference)] @use
