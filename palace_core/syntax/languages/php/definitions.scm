(attribute_list) @attached

(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum

(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(method_declaration !body) @declaration

(const_declaration (const_element . (name) @name)) @constant
(function_call_expression
  function: (name) @_function
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_function "define")) @constant
