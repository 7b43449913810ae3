[(class_definition name: (_) @id) (object_definition name: (_) @id) (enum_definition name: (_) @id)] @class
(trait_definition name: (_) @id) @interface
(trait_definition extend: (extends_clause type: (_) @base)) @interface
(_ extend: (extends_clause type: (_) @base)) @class
[(function_definition name: (_) @id return_type: (_)? @type) (function_declaration name: (_) @id return_type: (_)? @type)] @function
(lambda_expression) @function
[(block) (case_clause) (for_expression)] @block

[(parameter name: (_) @parameter type: (_) @type) (class_parameter name: (_) @parameter type: (_) @type)]
[(lambda_expression parameters: (identifier) @parameter) (binding name: (_) @parameter)]
[
  (val_definition pattern: (identifier) @variable type: (_)? @type value: (_) @value)
  (var_definition pattern: (identifier) @variable type: (_)? @type value: (_) @value)
]
(enumerator . (identifier) @variable)
[(case_class_pattern pattern: (identifier) @variable) (typed_pattern pattern: (identifier) @variable)]
(type_definition name: (_) @alias)

(field_expression value: (_) @of field: (_) @field) @member
(infix_expression left: (_) @of operator: (identifier) @qualified)
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(instance_expression . (_) @callee) @new
(generic_type type: (_) @of) @same
(type_identifier) @typename
(identifier) @name
