(type_alias type: (_) @name [(user_type) (nullable_type) (function_type)] @alias) @type
(block) @block
(enum_entry (identifier) @hoist) @statement
(class_parameter (identifier) @bind @implied . [(user_type) (nullable_type) (function_type)])
(class_parameter ["val" "var"] (identifier) @bind . [(user_type) (nullable_type) (function_type)]) @statement
(catch_block (identifier) @bind (user_type) @declared)
(if_expression condition: (is_expression left: (identifier) @narrow "is" right: (_) @declared) . (_) @within)
(import) @import
(value_argument (identifier) @use .)
(navigation_expression . (identifier) @use)
(return_expression (identifier) @use)
