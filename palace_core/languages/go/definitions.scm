((comment) @attached (#match? @attached "^//(go:|export )"))

(function_declaration name: (_) @name body: (_) @inside) @function
(function_declaration name: (_) @name !body) @function @declaration
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @inside) @method
(method_elem name: (_) @name) @method @declaration

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body @inside)) @struct
(field_declaration name: (_) @name) @field
(type_spec name: (_) @name type: (interface_type "{" @body) @inside) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(const_spec (identifier) @name) @constant
(var_spec name: (_) @name value: (expression_list . (func_literal body: (_) @body))) @function
(var_spec (identifier) @name) @variable

(call_expression
  function: (selector_expression field: (_) @verb)
  arguments: (argument_list . (interpreted_string_literal) @name (func_literal) @value .)
  (#match? @verb "^(?i:get|post|put|patch|delete|head|options|any|all|HandleFunc)$")
  (#match? @name "^\"([A-Z]+ )?/")) @route
(call_expression
  function: (_) @_call
  arguments: (argument_list . (interpreted_string_literal) @name (func_literal) @value .)
  (#any-of? @_call "t.Run" "b.Run" "Describe" "Context" "It")) @test

[
  (type_declaration) (const_declaration) (var_declaration) (var_spec_list) (ERROR)
  (block) (statement_list) (expression_statement) (if_statement) (for_statement)
  (call_expression) (argument_list) (func_literal)
] @inside
