(annotation) @attached

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(package_object name: (_) @name) @module
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(given_definition name: (_) @name) @constant
(given_definition !name return_type: (generic_type type_arguments: (type_arguments . (_) @subject))) @impl

(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function @declaration

(compilation_unit (val_definition pattern: (identifier) @name) @constant)
(compilation_unit (var_definition pattern: (identifier) @name) @variable)
; A private value is a plain field.
(template_body (val_definition (modifiers (access_modifier "private")) pattern: (identifier) @name) @variable)
(template_body (val_definition pattern: (identifier) @name) @property)
(template_body (val_declaration name: (_) @name) @property @declaration)
(template_body (var_definition pattern: (identifier) @name) @field)
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @field))
(simple_enum_case name: (_) @name) @member
(full_enum_case name: (_) @name) @member

(call_expression
  function: (call_expression function: (identifier) @_call arguments: (arguments . (string) @name))
  arguments: (block) @body
  (#any-of? @_call "describe" "it" "test")) @test
