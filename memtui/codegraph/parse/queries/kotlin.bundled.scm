(type_alias name: (_) @name type: (_) @alias) @type
(control_structure_body) @block
(enum_entry (simple_identifier) @hoist) @statement
(class_parameter (simple_identifier) @bind @implied . [(user_type) (nullable_type) (function_type)])
(class_parameter ["val" "var"] (simple_identifier) @bind . [(user_type) (nullable_type) (function_type)]) @statement
(catch_block (simple_identifier) @bind (user_type) @declared)
(if_expression (check_expression . (simple_identifier) @narrow "is" (user_type) @declared) consequence: (_) @within)
(import_header) @import
(value_argument (simple_identifier) @use .)
(navigation_expression . (simple_identifier) @use)
(jump_expression (simple_identifier) @use)
