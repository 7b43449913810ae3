(mod_item name: (_) @id body: (_)) @namespace
((attribute_item (attribute (identifier) @_path value: (string_literal) @source)) . (mod_item name: (_) @import !body) (#eq? @_path "path"))
(mod_item name: (_) @import @source !body)
(struct_item name: (_) @id) @class
(union_item name: (_) @id) @class
(enum_item name: (_) @id) @class
(trait_item name: (_) @id) @interface
(trait_item bounds: (trait_bounds (_) @base)) @interface
(impl_item trait: (_)? @base type: (_) @owner) @extension
(function_item name: (_) @id return_type: (_)? @type) @function
(function_signature_item name: (_) @id return_type: (_)? @type) @function
(macro_definition name: (_) @id) @macro
(closure_expression body: (_) @result) @function
(function_type return_type: (_)? @type) @function
(type_item name: (_) @id type: (_) @type) @alias_of
(enum_variant body: (field_declaration_list) @class)
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @block

(scoped_use_list path: (_) @of list: (use_list [(identifier) (scoped_identifier) (use_as_clause) (scoped_use_list) (use_wildcard)] @qualified))
(use_declaration argument: [(identifier) @import @value (scoped_identifier name: (_) @import) @value])
(use_list [(identifier) @import @value (scoped_identifier name: (_) @import) @value])
(scoped_use_list path: [(identifier) @import @value (scoped_identifier name: (_) @import) @value] list: (use_list (self)))
(use_as_clause path: (_) @value alias: (_) @import)
(use_wildcard (_) @value) @wildcard
(extern_crate_declaration name: (_) @value alias: (_) @import)

(parameter pattern: _ @parameter type: (_) @type)
(closure_parameters ["_" (identifier) (tuple_pattern) (reference_pattern)] @parameter)
(function_type parameters: (parameters [(type_identifier) (reference_type) (generic_type)] @parameter @type))
; A pattern that names a struct or a variant takes its parts from that name, whatever is matched.
(struct_pattern type: (_) @value (field_pattern) @variable)
((tuple_struct_pattern type: (_) @value) @variable (#not-any-of? @value "Some" "Ok" "Err"))
(let_declaration pattern: (_) @variable type: (_)? @type value: (_)? @value @_end)
(let_condition pattern: (_) @variable value: (_) @value @_end)
(for_expression pattern: (_) @variable value: (_) @each)
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @variable))))
(field_declaration name: (_) @variable type: (_) @type)
(const_item name: (_) @variable type: (_) @type)
(static_item name: (_) @variable type: (_) @type)
(enum_variant name: (_) @case body: (ordered_field_declaration_list)? @type)
(associated_type name: (_) @alias)
(type_parameter name: (_) @type_parameter bounds: (_)? @type)
(_ type_parameters: (_ (type_parameter name: (_) @type_parameter)) (where_clause (where_predicate left: (_) @_bounded bounds: (_) @type))
  (#eq? @type_parameter @_bounded))
; A capitalised name in a pattern is a variant or a constant, so it binds nothing.
((identifier) @constant (#match? @constant "^[A-Z]"))
(tuple_pattern [(_) "_"] @part) @unpack
(tuple_struct_pattern type: (_) @_variant (_) @part (#any-of? @_variant "Some" "Ok")) @opened
(tuple_struct_pattern type: (_) [(_) "_"] @part) @unpack
(field_pattern name: (field_identifier) @field pattern: (_) @part) @pattern
(field_pattern name: (shorthand_field_identifier) @field @part) @pattern
[(reference_pattern (_) @part .) (mut_pattern (_) @part .) (ref_pattern (_) @part .)] @pattern
[(or_pattern) (captured_pattern) (slice_pattern)] @pattern

; A macro's arguments are mostly expressions, and at the top of a file, items.
(source_file (macro_invocation (token_tree . "{") @enclosed))
(macro_invocation (token_tree) @embedded)
(macro_rule right: (token_tree) @enclosed)
(macro_invocation macro: [(identifier) @macro_call (scoped_identifier name: (_) @macro_call)])
; These options of serde name a function, a module or a type in a string.
((attribute (identifier) @_serde arguments: (token_tree _ @_option . "=" . (string_literal) @enclosed))
  (#eq? @_serde "serde")
  (#any-of? @_option "default" "with" "serialize_with" "deserialize_with" "skip_serializing_if" "getter" "from" "try_from" "into"))
(attribute . (identifier) @skip)
(lifetime (identifier) @skip)
(label (identifier) @skip)
(field_expression value: (_) @of field: (field_identifier) @field) @member
(scoped_identifier path: (_) @of name: (_) @field) @member
(scoped_type_identifier path: (_) @of name: (_) @field) @member
(struct_expression name: (_) @of body: (field_initializer_list (field_initializer field: (field_identifier) @field) @member))
(struct_expression name: (_) @of body: (field_initializer_list (shorthand_field_initializer (_) @qualified)))
(struct_pattern type: (_) @of (field_pattern name: (field_identifier) @field) @member)
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(struct_expression name: (_) @callee) @new
(generic_function function: (_) @of type_arguments: (_) @arguments) @generic
; Lifetimes are left out, so that arguments line up with type parameters.
(generic_type type: (_) @of) @generic
(generic_type type_arguments: (type_arguments [(_type) @arguments (type_binding type: (_) @arguments)])) @generic
(generic_type_with_turbofish type: (_) @of) @same
(try_expression (_) @of) @unwrap
(await_expression (_) @of) @same
(parenthesized_expression (_) @of) @same
(reference_expression value: (_) @of) @same
(unary_expression "*" (_) @of) @same
(reference_type type: (_) @of) @same
(pointer_type type: (_) @of) @same
(dynamic_type trait: (_) @of) @same
(abstract_type trait: (_) @of) @same
(bracketed_type (_) @of) @same
(qualified_type alias: (_) @of) @same
(type_cast_expression type: (_) @of) @cast
(index_expression . (_) @of) @element
(array_type element: (_) @of) @list
[(trait_bounds) (bounded_type)] @either
[(tuple_type) (tuple_expression)] @tuple
(ordered_field_declaration_list type: (_) @part) @tuple
[(scoped_identifier path: (self) @source @module) (scoped_use_list path: (self) @source @module)]
[(crate) (super)] @source @module
(self) @self
[(string_literal) (integer_literal) (primitive_type)] @literal
(scoped_identifier path: (identifier) @typename)
(type_identifier) @typename
(identifier) @name
