; Read together with definitions.scm.

(template_declaration "template" @attached parameters: (_) @attached)
(template_declaration (requires_clause) @attached)

(class_specifier name: (_) @path body: (_) @inside) @class
(class_specifier name: (_) @name !body) @class @declaration
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @interface
(function_definition declarator: (_) @declarator (field_initializer_list) @body) @function
(friend_declaration (function_definition declarator: (_) @declarator) @function)

(namespace_definition name: (_) @path) @namespace
(namespace_definition body: (_) @inside)
[(template_declaration) (export_declaration)] @inside
