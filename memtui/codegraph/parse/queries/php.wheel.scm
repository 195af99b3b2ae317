(anonymous_function) @closure
(anonymous_class) @object
