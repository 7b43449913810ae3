(import_declaration (identifier . (simple_identifier) @source)) @wildcard
(import_declaration (identifier (simple_identifier) @skip))

(class_declaration "extension" name: (_) @owner) @extension
(class_declaration "extension" (inheritance_specifier inherits_from: (_) @base)) @extension
(class_declaration name: (type_identifier) @id) @class
(class_declaration (inheritance_specifier inherits_from: (_) @base)) @class
(protocol_declaration name: (_) @id) @interface
(protocol_declaration (inheritance_specifier inherits_from: (_) @base)) @interface
(function_declaration name: (simple_identifier) @id) @function
(function_declaration "->" . (_) @type) @function
(protocol_function_declaration name: (simple_identifier) @id) @function
(protocol_function_declaration "->" . (_) @type) @function
(init_declaration "init" @id) @constructor
[(lambda_literal) (computed_property)] @function
[(for_statement) (if_statement) (switch_entry) (catch_block)] @block

(parameter external_name: (_) @skip)
(parameter (simple_identifier) @parameter . ":" . (_) @type)
(_ (parameter (simple_identifier) @optional . ":") . "=")
(parameter (simple_identifier) @rest . ":" "...")
(lambda_parameter name: (simple_identifier) @parameter)
(property_declaration name: (pattern (simple_identifier) @variable) (type_annotation)? @type value: (_)? @value)
(protocol_property_declaration name: (pattern bound_identifier: (_) @variable) (type_annotation) @type)
(for_statement item: (pattern bound_identifier: (_) @variable) collection: (_) @each)
(_ bound_identifier: (_) @variable . "=" . (_) @value)
(_ bound_identifier: (_) @variable)
(enum_entry name: (_) @case)
(typealias_declaration (type_identifier) @alias "=" (_) @type)
(associatedtype_declaration . (type_identifier) @type_parameter)
(type_parameter . (type_identifier) @type_parameter (user_type)? @type)
(_ (modifiers (visibility_modifier) @_private) name: [(simple_identifier) @private (type_identifier) @private (pattern (_) @private)]
  (#any-of? @_private "private" "fileprivate"))

(value_argument_label (_) @skip)
(value_argument value: (_) @of) @same
(navigation_expression target: (_) @of suffix: (navigation_suffix suffix: (simple_identifier) @field)) @member
(prefix_expression operation: "." target: (simple_identifier) @field) @member
(call_expression . (_) @callee (call_suffix (value_arguments)? @arguments)) @call
(call_expression (call_suffix (lambda_literal) @argument)) @call
(constructor_expression constructed_type: (_) @callee (constructor_suffix (value_arguments)? @arguments)) @new
(user_type (type_identifier) @of . (type_identifier) @qualified)
(user_type (type_identifier) @of . (type_arguments) @arguments .) @generic
[(array_type (_) @of) (dictionary_type (_) @of .)] @list
(as_expression (_) @of .) @cast
[(try_expression expr: (_) @of) (await_expression expr: (_) @of) (opaque_type (_) @of) (existential_type (_) @of)] @same
(line_string_literal) @text
[(user_type (type_identifier) @of .) (optional_type (_) @of) (type_annotation (_) @of .) (postfix_expression . (_) @of)] @same
(self_expression) @self
(super_expression) @super
(type_identifier) @typename
(simple_identifier) @name
