; What C and C++ have in common.

(function_definition) @function
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier)] @id)
    (_ (function_declarator declarator: [(identifier) (field_identifier)] @id))
    (_ (_ (function_declarator declarator: [(identifier) (field_identifier)] @id)))
  ]) @function
(preproc_function_def name: (_) @id) @function
(struct_specifier name: (type_identifier)? @id body: (_)) @class
(union_specifier name: (type_identifier)? @id body: (_)) @class
[(compound_statement) (for_statement)] @block
; A prototype binds nothing, and neither do its parameters.
(declaration declarator: [(function_declarator) @block (_ (function_declarator) @block)])
(function_declarator declarator: (parenthesized_declarator)) @block
(function_declarator declarator: (identifier) @skip)

(parameter_declaration type: (_) @type declarator: (_) @parameter)
(preproc_params (identifier) @parameter)
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @variable value: (_) @value))
(declaration type: (_) @type declarator: [(identifier) (pointer_declarator) (array_declarator)] @variable)
(field_declaration type: (_) @type declarator: [(field_identifier) (pointer_declarator) (array_declarator)] @variable)
(field_declaration declarator: (function_declarator declarator: (parenthesized_declarator) @variable))
(type_definition type: (_) @type declarator: (_) @alias)
(enum_specifier name: (_) @alias body: (_))
(enumerator name: (_) @variable)
(preproc_def name: (_) @variable)
[(pointer_declarator declarator: (_) @part) (array_declarator declarator: (_) @part) (parenthesized_declarator (_) @part)] @pattern

(preproc_arg) @embedded
(field_expression argument: (_) @of field: (_) @field) @member
(field_designator (_) @field) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(cast_expression type: (_) @of) @cast
[
  (pointer_expression argument: (_) @of) (subscript_expression argument: (_) @of) (parenthesized_expression (_) @of)
  (type_descriptor type: (_) @of) (struct_specifier name: (_) @of) (union_specifier name: (_) @of)
] @same
(type_identifier) @typename
(identifier) @name
