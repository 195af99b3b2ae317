(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name @macro) @function
(struct_item name: (_) @name) @class
(enum_item name: (_) @name) @class
(union_item name: (_) @name) @class
(trait_item name: (_) @name) @interface
(type_item name: (_) @name type: (_) @alias) @type
(mod_item name: (_) @name body: (_)) @namespace
(impl_item type: (_) @owner) @extension
(closure_expression) @closure
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @block

(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(function_item return_type: (_) @returns)
(function_signature_item return_type: (_) @returns)

(self_parameter (self) @self)
(parameter pattern: (_) @bind type: (_) @declared)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern)] @bind @implied)
(type_parameters (_ . (type_identifier) @hoist (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @value)))
(where_predicate left: (type_identifier) @hoist bounds: (trait_bounds . (_) @value))
(struct_item body: (_ (field_declaration name: (_) @hoist type: (_) @declared) @statement))
(enum_variant name: (_) @hoist) @statement
(const_item name: (_) @hoist type: (_) @declared) @statement
(static_item name: (_) @hoist type: (_) @declared) @statement
(let_declaration pattern: (_) @bind value: (_) @value)
(let_declaration pattern: (_) @bind type: (_) @declared)
(let_condition pattern: (_) @bind value: (_) @value)
(for_expression pattern: (_) @bind value: (_) @each)
(match_expression value: (_) @value body: (_ (match_arm pattern: (_) @bind)))

[(use_declaration) (mod_item)] @import

[(call_expression) (macro_invocation)] @call
(token_tree (identifier) @token . (token_tree))
(arguments [(identifier) (scoped_identifier)] @use)
(binary_expression (identifier) @use)
[(type_identifier) (scoped_type_identifier)] @use
