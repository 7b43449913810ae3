(function_definition name: (_) @id) @function
(declaration_command "local" [(variable_name) @variable (variable_assignment name: (variable_name) @variable)])
(program [(variable_assignment name: (variable_name) @variable) (declaration_command (variable_assignment name: (variable_name) @variable))])

(command_name (word) @name)
(command name: (_) @_runner argument: (word) @name (#any-of? @_runner "trap" "export" "time" "run"))
(variable_name) @name
