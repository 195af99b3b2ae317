(for_each_statement) @block
(for_each_statement type: (_) @declared left: (_) @bind right: (_) @each)
(implicit_parameter_list (parameter name: (_) @bind @implied))
