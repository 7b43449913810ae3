; Read together with definitions.scm, for TSX too.

(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_assignment name: (_) @name) @member
(enum_body name: (_) @name @member)
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @path) @module
(module name: (_) @name) @module

(function_signature name: (_) @name) @function @declaration
(abstract_method_signature name: (_) @name) @method @declaration
(class_body (method_signature name: (_) @name) @method @declaration)
(interface_body (method_signature name: (_) @name) @method @declaration)
(interface_body (property_signature name: (_) @name type: (type_annotation (function_type))) @method @declaration)

(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression)] @value) @method
(public_field_definition "static" name: (_) @name) @variable
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @field
(interface_body (property_signature name: [(property_identifier) (string)] @name) @field)
(type_alias_declaration
  value: (object_type (property_signature name: [(property_identifier) (string)] @name) @field))
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @method @part @declaration))
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @constant @declaration))
