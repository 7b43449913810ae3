(function_declaration name: (identifier) @id) @function
(function_declaration name: [(dot_index_expression field: (_) @skip) (method_index_expression method: (_) @skip)])
[(function_declaration) (function_definition)] @function
[(block) (for_statement)] @block

(parameters name: (_) @parameter)
(variable_declaration (assignment_statement (variable_list name: (identifier) @variable) (expression_list) @_values))
(variable_declaration (variable_list name: (identifier) @variable))
[(for_generic_clause (variable_list name: (_) @variable)) (for_numeric_clause name: (_) @variable)]

(field name: (identifier) @skip)
(dot_index_expression table: (_) @of field: (_) @field) @member
(method_index_expression table: (_) @of method: (_) @field) @member
(function_call name: (_) @callee arguments: (_) @arguments) @call
(identifier) @name
