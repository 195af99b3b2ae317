(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @extension @function
(type_spec name: (_) @name type: (struct_type)) @class
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name type: (_) @alias) @type
(type_alias name: (_) @name type: (_) @alias @synonym) @type
(interface_type (method_elem name: (_) @name) @function)
[(func_literal) (function_type)] @closure
[(block) (if_statement) (for_statement) (expression_case) (type_case) (type_switch_statement) (communication_case)] @block

(field_declaration !name type: (_) @base)
(interface_type (type_elem (_) @base))
(_ result: (_) @returns)

(field_declaration name: (_) @hoist type: (_) @declared) @statement
(parameter_declaration name: (_) @bind type: (_) @declared)
(variadic_parameter_declaration name: (_) @bind)
(var_spec name: (_) @hoist type: (_) @declared) @statement
(var_spec name: (_) @hoist value: (_) @value) @statement
(const_spec name: (identifier) @hoist) @statement
(const_spec name: (identifier) @hoist type: (_) @declared)
(short_var_declaration left: (_) @bind right: (_) @value)
(range_clause left: (expression_list . (_) @bind))
(range_clause left: (expression_list (_) . (_) @bind) right: (_) @indexed)
(type_switch_statement alias: (_) @bind)

(import_spec) @import

(call_expression) @call
(argument_list [(identifier) (selector_expression)] @use)
(literal_element [(identifier) (selector_expression)] @use)
(binary_expression (identifier) @use)
[(type_identifier) (qualified_type)] @use
