(class_heritage (_) @base)
(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @body) @function
(field_definition property: (_) @hoist value: (_) @value) @statement
(formal_parameters (_) @bind @implied)
