; Read together with definitions.scm.

(field_definition
  property: (_) @name
  value: [(arrow_function) (function_expression)] @value) @method
(field_definition "static" property: (_) @name) @variable
(field_definition property: (_) @name) @field
