(package_header (identifier) @source) @package
(import_header (identifier) @source (wildcard_import) @wildcard)
(import_header (identifier (simple_identifier) @field .) @source (import_alias (_) @import))
(import_header (identifier (simple_identifier) @field @import .) @source .)
(import_header (identifier (simple_identifier) @field @import .) @source . [(line_comment) (multiline_comment)])

(class_declaration "interface" (type_identifier) @id) @interface
(class_declaration "interface" (delegation_specifier) @base) @interface
(class_declaration (type_identifier) @id) @class
(object_declaration (type_identifier) @id) @class
(class_declaration (delegation_specifier) @base) @class
(object_declaration (delegation_specifier) @base) @class
(object_literal (delegation_specifier) @base) @object
(object_literal) @object
(function_declaration (simple_identifier) @id) @function
(function_declaration receiver: (_) @owner) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @type) @function
(secondary_constructor "constructor" @id) @constructor
(function_type (_) @type .) @function
[(lambda_literal) (anonymous_function) (getter) (setter)] @function
[(control_structure_body) (for_statement) (catch_block) (when_expression) (anonymous_initializer)] @block
(function_body "=" (_) @result)
(lambda_literal (statements (_) @result .))

(class_parameter (simple_identifier) @parameter . [(user_type) (nullable_type) (function_type)] @type)
(class_parameter (simple_identifier) @optional "=")
(parameter (simple_identifier) @parameter . (_) @type)
(function_value_parameters (parameter (simple_identifier) @optional) . "=")
(function_value_parameters (parameter_modifiers) . (parameter (simple_identifier) @rest))
(function_type_parameters [(user_type) (nullable_type)] @parameter @type)
(parameter_with_optional_type (simple_identifier) @parameter)
(lambda_parameters (variable_declaration (simple_identifier) @parameter))
(lambda_parameters (variable_declaration (simple_identifier) @parameter (_) @type))
(property_declaration (variable_declaration (simple_identifier) @variable) "=" . (_) @value)
(property_declaration
  (variable_declaration (simple_identifier) @variable)
  (property_delegate (call_expression (call_suffix (annotated_lambda (lambda_literal (statements (_) @value .)))))))
(for_statement (variable_declaration (simple_identifier) @variable) . (_) @each)
(variable_declaration (simple_identifier) @variable (_) @type)
(variable_declaration (simple_identifier) @variable)
(catch_block (simple_identifier) @variable (user_type) @type)
(enum_entry (simple_identifier) @case)
(type_alias (type_identifier) @alias (_) @type .)
(type_parameter (type_identifier) @type_parameter (user_type)? @type)
(function_declaration (modifiers (visibility_modifier "private")) (simple_identifier) @private)

(value_argument (simple_identifier) @skip . "=")
(value_argument (_) @of .) @same
(value_argument (spread_expression)) @spread
(navigation_expression . (_) @of (navigation_suffix (simple_identifier) @field)) @member
(directly_assignable_expression . (_) @of . (navigation_suffix (simple_identifier) @field)) @member
(directly_assignable_expression (navigation_suffix) . (navigation_suffix (simple_identifier) @field) @member)
(callable_reference (type_identifier) @of (simple_identifier) @field) @member
(infix_expression . (_) @of . (simple_identifier) @qualified . (_) .)
(call_expression . (_) @callee (call_suffix)) @call
(call_expression (call_suffix (value_arguments) @arguments)) @call
(call_expression (call_suffix (type_arguments) @types)) @call
(call_expression (call_suffix (annotated_lambda (lambda_literal) @argument))) @call
(constructor_delegation_call ["this" "super"] @name @callee (value_arguments) @arguments) @call
(constructor_invocation (user_type) @callee (value_arguments) @arguments) @new
(delegation_specifier [(user_type) @of (constructor_invocation (user_type) @of) (explicit_delegation (user_type) @of)]) @same
(user_type (type_identifier) @of . (type_identifier) @qualified)
(user_type (type_identifier) @of . (type_arguments) @arguments .) @generic
(user_type (type_identifier) @of .) @same
(receiver_type (_) @of .) @same
(nullable_type (user_type) @of) @same
(type_projection (_) @of .) @same
(parenthesized_expression (_) @of) @same
(postfix_expression (_) @of) @same
(as_expression (_) @of .) @cast
(indexing_expression . (_) @of) @element
(elvis_expression) @either
(this_expression) @self
(super_expression) @super
(string_literal) @text
(integer_literal) @literal
(type_identifier) @typename
[(simple_identifier) (interpolated_identifier)] @name
