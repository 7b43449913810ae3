; Read before references.scm.

(class_declaration (class_heritage (_) @base)) @class
(class (class_heritage (_) @base)) @class
(formal_parameters (_) @parameter)
(field_definition property: (_) @variable value: (_)? @value)
