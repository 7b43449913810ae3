; A method is named by the first word of its selector.
(class_interface "@interface" . (identifier) @name category: (_)) @impl
(class_interface "@interface" . (identifier) @name) @class
(class_implementation "@implementation" . (identifier) @name) @impl
(protocol_declaration "@protocol" . (identifier) @name) @interface

(method_declaration ["-" "+"] . (method_type)? . (identifier) @name) @method @declaration
(method_definition ["-" "+"] . (method_type)? . (identifier) @name (compound_statement) @body) @method
(property_declaration (struct_declaration (struct_declarator) @declarator)) @property

(function_definition declarator: (_) @declarator) @function
(translation_unit (declaration declarator: (_) @declarator) @variable)
(struct_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @member
(type_definition declarator: (type_identifier) @name) @type
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
