(function_definition name: (_) @name) @function
(function_definition return_type: (_) @returns)
(class_definition name: (_) @name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(lambda) @closure
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block
(if_statement consequence: (_) @branch)
[(elif_clause) (else_clause) (except_clause) (case_clause) (for_statement) (while_statement)] @branch
(try_statement body: (_) @branch)

(parameters . (identifier) @self)
(parameters . (typed_parameter . (identifier) @self))
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @bind)
(lambda_parameters (identifier) @bind)
(default_parameter name: (_) @bind)
(typed_parameter . (_) @bind type: (_) @declared)
(typed_default_parameter name: (_) @bind type: (_) @declared)
(assignment left: (_) @bind right: (_) @value) @statement
(assignment left: (_) @bind type: (_) @declared) @statement
(named_expression name: (_) @bind value: (_) @value)
(for_statement left: (_) @bind right: (_) @each)
(for_in_clause left: (_) @hoist right: (_) @each)
(with_item (as_pattern . (_) @entered alias: (_) @bind))
(except_clause (as_pattern . (_) @declared alias: (_) @bind))

(_ condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @declared))
   consequence: (_) @within (#eq? @_test "isinstance"))
(assert_statement
  (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @declared))
  (#eq? @_test "isinstance"))

(return_statement (_) @return)
(yield "yield" . (_) @yield)
[(import_statement) (import_from_statement)] @import

(call) @call
(decorator [(identifier) (attribute)] @use)
(argument_list [(identifier) (attribute)] @use)
(keyword_argument value: [(identifier) (attribute)] @use)
(pair value: [(identifier) (attribute)] @use)
(type [(identifier) (attribute)] @use)
(binary_operator (identifier) @use)
(comparison_operator (identifier) @use)
(return_statement [(identifier) (attribute)] @use)
