; What JavaScript and TypeScript have in common. definitions.py looks closer at some of the matches.

(decorator) @attached

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(object (method_definition name: [(property_identifier) (string)] @name) @method @part)
(method_definition name: [(property_identifier) (private_property_identifier) (string)] @name) @method
(method_definition name: (computed_property_name (member_expression property: (_) @name))) @method

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator name: (identifier) @name value: (class) @value) @class
(assignment_expression
  left: (member_expression) @path
  right: [(arrow_function) (function_expression) (generator_function)] @value
  (#match? @path "^[\\w$.]+$")
  (#not-eq? @path "module.exports")) @function
(assignment_expression
  left: (_) @_target
  right: (function_expression name: (_) @name) @value
  (#eq? @_target "module.exports")) @function
(assignment_expression right: (class name: (_) @name) @class)
(arguments (function_expression name: (_) @name) @function)
(return_statement (function_expression name: (_) @name) @function)
(parenthesized_expression (function_expression name: (_) @name) @function)

; Candidates, of which definitions.py keeps those that are functions in an object that lasts.
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function) (call_expression)] @value) @method @part

(call_expression
  function: (_) @_callee
  arguments: (arguments . [(string) (template_string) (identifier) (member_expression)] @name)
  (#match? @_callee "^([fx]?(describe|it)|test|suite|context|specify|bench|(Deno|QUnit|t)[.](test|module))\\b")) @test
(call_expression
  function: (member_expression "." @start property: (_) @verb)
  (#any-of? @verb "get" "post" "put" "patch" "delete" "del" "head" "options" "all" "use" "ws" "route")) @route
(call_expression
  function: (member_expression object: (identifier) @_channel property: (_) @verb)
  arguments: (arguments . (string) @name . [(arrow_function) (function_expression)] @value)
  (#any-of? @_channel "socket" "io" "ipcMain")
  (#any-of? @verb "on" "handle")) @route

(variable_declarator
  name: (identifier) @name
  value: (_) @_value
  (#match? @_value "^(require|await import)[(]")) @ignore
; A function that passes through a wrapper: `const Button = memo((props) => { ... })`.
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function) (function_expression)] @value))
  (#any-of? @_wrapper "memo" "forwardRef" "useCallback" "debounce" "throttle" "memoize" "once")) @function
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant))
(export_statement (_ (variable_declarator name: (identifier) @name) @variable))
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant))
(program (lexical_declaration (variable_declarator name: (identifier) @name) @variable))
(program (variable_declaration (variable_declarator name: (identifier) @name) @variable))
(program (_ (variable_declarator name: [(object_pattern) (array_pattern)] @names) @variable))
(export_statement (_ (variable_declarator name: [(object_pattern) (array_pattern)] @names) @variable))

(program
  (expression_statement
    (assignment_expression left: (member_expression) @path right: (_) @value) @variable @part
    (#match? @path "^(module[.]exports$|(module[.])?exports[.][\\w$]+$)")))
(export_statement "default" @name value: (_) @value) @function @part
