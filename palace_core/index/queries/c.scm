; Also read for C++. Macros are found by preprocessor.py, which blanks every directive.

(function_definition declarator: (_) @declarator) @function

(struct_specifier name: (_) @path body: (_) @inside) @struct
(union_specifier name: (_) @path body: (_) @inside) @struct
(enum_specifier name: (_) @path body: (_)) @enum
(struct_specifier name: (_) @name !body) @struct @declaration

(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier !name body: (_) @body) declarator: (type_identifier) @name) @enum
(type_definition declarator: (_) @declarator) @type
(declaration declarator: (_) @declarator) @variable

; A type that is defined in passing: `typedef struct store { ... } store_t;`
(_ type: (struct_specifier name: (_) @path body: (_) @inside) @struct)
(_ type: (union_specifier name: (_) @path body: (_) @inside) @struct)
(_ type: (enum_specifier name: (_) @path body: (_)) @enum)

(linkage_specification) @inside
[(declaration_list) (ERROR)] @inside
