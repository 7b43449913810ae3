(modifiers [(annotation) (marker_annotation)] @attached)

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name body: (_)) @constant

(method_declaration name: (_) @name) @method
(method_declaration !body) @declaration
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method @declaration

(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(enum_constant name: (_) @name) @member
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))

(method_invocation
  name: (identifier) @verb
  arguments: (argument_list . (string_literal) @name (lambda_expression) @value .)
  (#any-of? @verb "get" "post" "put" "patch" "delete" "GET" "POST" "PUT" "PATCH" "DELETE")
  (#match? @name "^\"/")) @route
