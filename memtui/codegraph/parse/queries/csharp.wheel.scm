(foreach_statement) @block
(foreach_statement type: (_) @declared left: (_) @bind right: (_) @each)
(implicit_parameter) @bind @implied
(method_declaration returns: (_) @type_use)
