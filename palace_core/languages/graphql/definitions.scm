(description) @attached

(object_type_definition (name) @name (fields_definition)? @body) @class
(object_type_extension (name) @name (fields_definition)? @body) @impl
(interface_type_definition (name) @name (fields_definition)? @body) @interface
(input_object_type_definition (name) @name (input_fields_definition)? @body) @struct
(enum_type_definition (name) @name (enum_values_definition)? @body) @enum
(union_type_definition (name) @name) @type
(scalar_type_definition (name) @name) @type
(directive_definition (name) @name) @macro

(operation_definition (name) @name (selection_set) @body) @query
(fragment_definition (fragment_name) @name (selection_set) @body) @query

; A field with arguments is an operation of the API.
(field_definition (name) @name (arguments_definition)) @method @part
(field_definition (name) @name) @field
(input_fields_definition (input_value_definition (name) @name) @field)
(enum_value_definition (enum_value) @name) @member
