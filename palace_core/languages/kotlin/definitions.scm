(modifiers (annotation) @attached)
; At the top level, the grammar may take an annotation with arguments for an expression.
(source_file (prefix_expression . (annotation)) @attached)
[(getter) (setter)] @continues

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @interface
(class_declaration "enum" (type_identifier) @name (enum_class_body)? @body) @enum
(class_declaration (type_identifier) @name (class_body)? @body) @class
(object_declaration (type_identifier) @name (class_body)? @body) @class
(companion_object (type_identifier) @name (class_body)? @body) @class
(type_alias (type_identifier) @name) @type

(function_declaration (simple_identifier) @name (function_body) @body) @function
(function_declaration (simple_identifier) @name) @function
(function_declaration [(function_value_parameters) (user_type) (nullable_type) (function_type) (type_constraints)] .) @declaration
(secondary_constructor "constructor" @name "{"? @body) @method

(property_declaration
  (modifiers (property_modifier) @_modifier)
  (variable_declaration (simple_identifier) @name)
  (#eq? @_modifier "const")) @constant
(source_file (property_declaration receiver: (_) (variable_declaration (simple_identifier) @name)) @property)
(source_file (property_declaration (binding_pattern_kind "val") (variable_declaration (simple_identifier) @name)) @constant)
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @variable)
; A private property is a plain field.
(class_body
  (property_declaration (modifiers (visibility_modifier "private")) (variable_declaration (simple_identifier) @name)) @variable)
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @property)
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(enum_entry (simple_identifier) @name (class_body)? @body) @member

(call_expression
  . (simple_identifier) @verb
  (call_suffix (value_arguments . (value_argument (string_literal) @name)) (annotated_lambda) @body)
  (#any-of? @verb "get" "post" "put" "patch" "delete")) @route
(call_expression
  . (simple_identifier) @_call
  (call_suffix (value_arguments . (value_argument (string_literal) @name)) (annotated_lambda) @body)
  (#any-of? @_call "describe" "context" "it" "test" "should")) @test
