(modifiers (attribute) @attached)

(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: "extension" name: (_) @path) @impl
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type @declaration

(function_declaration name: _ @name . ["(" (type_parameters)]) @function
(protocol_function_declaration name: _ @name . ["(" (type_parameters)]) @method @declaration
(init_declaration "init" @name) @method
(init_declaration !body) @declaration
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property)? @body) @method

(property_declaration name: (pattern) @subject computed_value: (_) @body) @property
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @property @declaration
(source_file (property_declaration (value_binding_pattern "let") name: (pattern) @subject) @constant)
(source_file (property_declaration name: (pattern) @subject) @variable)
(property_declaration
  (modifiers (property_modifier "static"))
  (value_binding_pattern "let")
  name: (pattern) @subject) @constant
; Other stored properties are plain fields, unless they are part of the interface.
(property_declaration
  (modifiers (visibility_modifier ["public" "open"]))
  name: (pattern) @subject) @property
(class_body (property_declaration name: (pattern) @subject) @field)
(enum_entry name: (simple_identifier) @name) @member
