(anonymous_function_creation_expression) @closure
(object_creation_expression (declaration_list)) @object
