; Also read for C++. Macros are found by definitions.py, which blanks every directive.

(function_definition declarator: (_) @declarator) @function

(struct_specifier name: (_) @path body: (_) @inside) @struct
(union_specifier name: (_) @path body: (_) @inside) @struct
(enum_specifier name: (_) @path body: (_)) @enum
(enum_specifier body: (_) @inside)
(enumerator name: (_) @name) @member
(field_declaration type: (_ !name body: (field_declaration_list) @body @inside) declarator: (field_identifier) @name) @struct
(field_declaration type: (_ !name body: (field_declaration_list) @inside) !declarator)
(field_declaration declarator: (_) @declarator) @property
(struct_specifier name: (_) @name !body) @struct @declaration

(type_definition
  type: [(struct_specifier !name body: (_) @body @inside) (union_specifier !name body: (_) @body @inside)]
  declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier !name body: (_) @body) declarator: (type_identifier) @name) @enum
(type_definition declarator: (_) @declarator) @type
(declaration declarator: (_) @declarator) @variable

; A type that is defined in passing: `typedef struct store { ... } store_t;`
(type_definition type: (_ body: (_))) @inside
(declaration type: (_ body: (_))) @inside
(field_declaration type: (_ body: (_))) @inside

[(linkage_specification) (declaration_list) (ERROR)] @inside
