(data_type name: (_) @name constructors: (_)? @body) @struct
(newtype name: (_) @name) @struct
(type_synomym name: (_) @name) @type
(type_family name: (_) @name) @type
(data_family name: (_) @name) @type
(class name: (_) @name "where"? @body) @interface
(instance patterns: (type_patterns . (_) @subject) "where"? @body) @impl

; A signature and the clauses after it become one function.
(declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @function @declaration)
(class_declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @function @declaration)
(function name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @function
(function . (infix operator: [(operator) @name (infix_id (_) @name)]) match: (_) @body) @function
(declarations (bind name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @function)
(class_declarations (bind name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @function)
(instance_declarations (bind name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @function)
