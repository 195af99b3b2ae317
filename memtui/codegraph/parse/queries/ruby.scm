(class name: (scope_resolution scope: (_) @name)) @opens
(module name: (scope_resolution scope: (_) @name)) @opens
(class name: (_) @name @reopens) @class
(module name: (_) @name @reopens) @interface
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name @function)
  (#match? @_macro "^attr_(reader|writer|accessor)$"))
(alias name: (_) @name) @function
(call
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name . (simple_symbol) @use)
  (#eq? @_macro "alias_method")) @function
(call
  method: (identifier) @_runner
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#match? @_runner "^(it|test|specify)$")) @test
[(block) (do_block) (lambda)] @block
[(then) (else) (if_modifier) (unless_modifier) (while)] @branch

(superclass (_) @base)
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list [(constant) (scope_resolution)] @mixin)
  (#match? @_macro "^(include|prepend|extend)$"))
(return (_) @return)
(method body: (body_statement (_) @return .))
(singleton_method body: (body_statement (_) @return .))

(method_parameters (_) @bind)
(lambda_parameters (_) @bind)
(block_parameters (_) @bind)
(block_parameters . (identifier) @bind @implied)
(assignment left: (_) @bind right: (_) @value)
(assignment left: (constant) @bind) @statement
(operator_assignment left: (_) @bind "||=" right: (_) @value)
(for pattern: (_) @bind)
(exception_variable (_) @bind)
(rescue exceptions: (exceptions . (_) @declared) variable: (exception_variable (_) @bind))

(call
  method: (identifier) @_loader
  arguments: (argument_list (string (string_content) @import))
  (#match? @_loader "^(require|require_relative|autoload)$"))

[(call) (identifier) (super)] @call
[(constant) (scope_resolution)] @use
(class body: (_ (call !receiver arguments: (argument_list (simple_symbol) @use))))
(call
  !receiver
  method: (identifier) @_sender
  arguments: (argument_list . (simple_symbol) @use)
  (#match? @_sender "^(send|public_send|method)$"))
