(function_declaration name: (method_index_expression) @path parameters: (_) . _ @body) @method
(function_declaration name: (_) @path parameters: (_) . _ @body) @function
(assignment_statement
  (variable_list . [(identifier) (dot_index_expression)] @path)
  (expression_list . (function_definition parameters: (_) . _ @body))) @function
; Functions in a table that is assigned or returned. Those in an argument are mostly one-off callbacks.
(expression_list
  (table_constructor
    (field name: (identifier) @name value: (function_definition parameters: (_) . _ @body)) @function))

(assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (_) @_value)
  (#match? @_value "^require\\b")) @ignore
(chunk (variable_declaration (assignment_statement (variable_list (identifier) @name)) @variable))
(chunk (assignment_statement (variable_list [(identifier) (dot_index_expression)] @path)) @variable)
