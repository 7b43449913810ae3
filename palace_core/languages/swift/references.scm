(class_declaration "extension" name: (_) @owner) @extension
(class_declaration "extension" (inheritance_specifier inherits_from: (_) @base)) @extension
(class_declaration name: (type_identifier) @id) @class
(class_declaration (inheritance_specifier inherits_from: (_) @base)) @class
(protocol_declaration name: (_) @id) @interface
(function_declaration name: (simple_identifier) @id) @function
(function_declaration "->" . (_) @type) @function
(protocol_function_declaration name: (simple_identifier) @id) @function
(init_declaration "init" @id) @constructor
[(lambda_literal) (computed_property)] @function
[(for_statement) (if_statement) (switch_entry) (catch_block)] @block

(parameter external_name: (_) @skip)
(parameter (simple_identifier) @parameter . ":" . (_) @type)
(lambda_parameter name: (simple_identifier) @parameter)
(property_declaration name: (pattern (simple_identifier) @variable) (type_annotation)? @type value: (_)? @value)
(_ bound_identifier: (_) @variable)
(enum_entry name: (_) @case)
(typealias_declaration . (type_identifier) @alias)
(type_parameter . (type_identifier) @type_parameter)

(value_argument_label (_) @skip)
(navigation_expression target: (_) @of suffix: (navigation_suffix suffix: (simple_identifier) @field)) @member
(prefix_expression operation: "." target: (simple_identifier) @field) @member
(call_expression . (_) @callee (call_suffix (value_arguments)? @arguments)) @call
[(user_type . (type_identifier) @of) (optional_type (_) @of) (type_annotation (_) @of .) (postfix_expression . (_) @of)] @same
(self_expression) @self
(super_expression) @super
(type_identifier) @typename
(simple_identifier) @name
