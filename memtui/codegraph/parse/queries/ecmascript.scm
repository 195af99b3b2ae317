(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(method_definition "get" @get name: (_) @name) @getter @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @body) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @body) @function
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name) @target
  right: [(arrow_function) (function_expression)] @body
  (#not-match? @target "^(module\\.exports|this\\..*)$")) @extension @function
(assignment_expression
  left: (member_expression object: (this) @field property: (_) @name) @target
  right: [(arrow_function) (function_expression)] @body) @function
(assignment_expression
  left: (member_expression property: (_) @name) @target @exported
  right: [(arrow_function) (function_expression) (class)] @body
  (#eq? @target "module.exports")) @function
(export_statement "default" @exported declaration: (function_declaration name: (_) @name) @function)
(export_statement "default" @exported declaration: (class_declaration name: (_) @name) @class)
(export_statement "default" @name @exported value: [(arrow_function) (function_expression)] @body) @function
(export_statement value: [(identifier) (object) (new_expression)] @default)
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(call_expression
  function: (identifier) @_runner
  arguments: (arguments . [(string) (template_string)] @name . [(arrow_function) (function_expression)] @body)
  (#match? @_runner "^(it|test)$")) @test

[(arrow_function) (function_expression) (generator_function)] @closure
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @block
(object) @object

(variable_declarator name: (_) @bind) @statement
(variable_declarator name: (_) @bind value: (_) @value)
(assignment_expression left: (_) @assign right: (_) @value)
(for_in_statement left: (_) @bind right: (_) @each)
(arrow_function parameter: (_) @bind @implied)
(catch_clause parameter: (_) @bind)
(pair key: (property_identifier) @hoist value: [(identifier) (member_expression) (new_expression)] @value)
(object (shorthand_property_identifier) @hoist @value)
(if_statement
  condition: (_ (binary_expression left: (identifier) @narrow "instanceof" right: (_) @declared))
  consequence: (_) @within)

(return_statement (_) @return)
(arrow_function body: [(call_expression) (new_expression) (identifier) (member_expression)] @return)
[(import_statement) (export_statement)] @import

[(call_expression) (new_expression)] @call
(arguments [(identifier) (member_expression)] @use)
(pair value: [(identifier) (member_expression)] @use)
(binary_expression (identifier) @use)
(return_statement (identifier) @use)
(decorator (identifier) @use)
