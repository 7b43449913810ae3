; What C and C++ have in common.

(preproc_include path: [(string_literal) (system_lib_string)] @source) @module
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
; The members of a nameless struct or union are also those of the type around it.
(_ body: (field_declaration_list (field_declaration type: (_ !name body: (field_declaration_list)) @base !declarator))) @class
[(compound_statement) (for_statement)] @block
; A prototype's parameters are its own.
(declaration declarator: [(function_declarator) @block (_ (function_declarator) @block)])
(function_declarator declarator: (parenthesized_declarator)) @block
; A prototype or an `extern` passes on a definition from elsewhere, as an import does.
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @import @value)
    (_ (function_declarator declarator: (identifier) @import @value))
    (_ (_ (function_declarator declarator: (identifier) @import @value)))
  ]) @within
(declaration
  (storage_class_specifier "extern")
  declarator: [(identifier) @import @value (pointer_declarator (identifier) @import @value) (array_declarator . (identifier) @import @value)])
(_ (storage_class_specifier "static")
  declarator: [
    (identifier) @private
    (_ declarator: (identifier) @private)
    (_ declarator: (_ declarator: (identifier) @private))
    (_ declarator: (_ declarator: (_ declarator: (identifier) @private)))
  ])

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
(declaration type: (_) @of declarator: (init_declarator value: (initializer_list (initializer_pair . (field_designator (_) @field) @member))))
(field_designator (_) @field) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(cast_expression type: (_) @of) @cast
[
  (pointer_expression argument: (_) @of) (subscript_expression argument: (_) @of) (parenthesized_expression (_) @of)
  (type_descriptor type: (_) @of) (struct_specifier name: (_) @of) (union_specifier name: (_) @of)
] @same
(type_identifier) @typename
(identifier) @name
