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
(property_declaration (property_element (variable_name (name) @name))) @field
(enum_case name: (_) @name) @member

(namespace_definition name: (_) @path body: (_)) @namespace
(namespace_definition name: (_) @path !body) @namespace @onwards

(scoped_call_expression
  scope: (name) @_facade
  name: (name) @verb
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument [(anonymous_function) (arrow_function)] @value))
  (#eq? @_facade "Route")
  (#any-of? @verb "get" "post" "put" "patch" "delete" "any")) @route
(member_call_expression
  name: (name) @verb
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument [(anonymous_function) (arrow_function)] @value))
  (#any-of? @verb "get" "post" "put" "patch" "delete" "any")
  (#match? @name "^./")) @route
(function_call_expression
  function: (name) @_call
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument [(anonymous_function) (arrow_function)] @value))
  (#any-of? @_call "describe" "it" "test")) @test
