[(function name: (variable) @id) (bind name: (variable) @id)] @function
(lambda) @function
[(let_in) (alternative) (do)] @block

(patterns (_) @parameter)
[(alternative pattern: (_) @variable) (bind pattern: (_) @variable)]
[(parens) (apply) (tuple) (list) (infix) (as)] @pattern
(constructor) @constant
[(data_type name: (_) @alias) (newtype name: (_) @alias) (type_synomym name: (_) @alias) (class name: (_) @alias)]

[(signature name: (_) @skip) (data_constructor (_ name: (constructor) @skip))]
(name) @typename
[(variable) (constructor)] @name
