; Read before references.scm.

(method_definition "get" return_type: (_) @type) @getter
(method_definition return_type: (_) @type) @function
(function_declaration return_type: (_) @type) @function
(function_expression return_type: (_) @type) @function
(arrow_function return_type: (_) @type) @function
(function_signature name: (_) @id return_type: (_)? @type) @function
(method_signature "get" name: (_) @id return_type: (_)? @type) @getter
(method_signature name: (_) @id return_type: (_)? @type) @function
(abstract_method_signature name: (_) @id return_type: (_)? @type) @function
(function_type return_type: (_) @type) @function
(constructor_type type: (_) @type) @function
((call_signature return_type: (_)? @type) @function (#set! name "__call__"))
((construct_signature type: (_)? @type) @function (#set! name "__call__"))
(abstract_class_declaration name: (_) @id) @class
(_ (class_heritage [(extends_clause) @base (implements_clause (_) @base)])) @class
(interface_declaration name: (_) @id) @interface
(interface_declaration (extends_type_clause type: (_) @base)) @interface
(enum_declaration name: (_) @id) @class
(object_type) @interface
(variable_declarator type: (_) @base value: (object (method_definition)) @object)
(satisfies_expression (object (method_definition)) @object (_) @base)
(_ return_type: (_) @base body: (statement_block (return_statement (object (method_definition)) @object)))
(internal_module name: (identifier) @id) @namespace
(module name: (_) @id) @namespace
(type_alias_declaration name: (_) @id value: (_) @type) @alias_of
[(conditional_type) (index_signature)] @block

(import_require_clause (identifier) @import source: (_) @source)
(import_alias . (identifier) @import (_) @value)
(export_statement "=" @export (_) @value)
(program [(interface_declaration name: (_) @private) (type_alias_declaration name: (_) @private)])

(required_parameter pattern: (_) @parameter type: (_)? @type)
(optional_parameter pattern: (_) @parameter @optional type: (_)? @type)
(required_parameter pattern: (_) @optional value: (_))
(required_parameter pattern: (rest_pattern) @rest)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @attribute type: (_)? @type)
(lexical_declaration (variable_declarator name: (_) @variable type: (_) @type))
(variable_declaration (variable_declarator name: (_) @hoisted type: (_) @type))
(public_field_definition name: (_) @variable type: (_)? @type value: (_)? @value)
(property_signature name: (property_identifier) @variable type: (_)? @type)
(enum_body name: (_) @case)
(enum_assignment name: (_) @case)
(type_parameter name: (_) @type_parameter constraint: (constraint (_) @type)?)
(mapped_type_clause name: (_) @type_parameter)
(infer_type . (type_identifier) @type_parameter)
(index_signature name: (_) @skip)
(tuple_type [(required_parameter name: (_) @skip) (optional_parameter name: (_) @skip)])

(nested_type_identifier module: (_) @of name: (_) @field) @member
(lookup_type . (_) @of (literal_type (string (string_fragment) @field))) @member
(nested_identifier object: (_) @of property: (_) @field) @member
(call_expression type_arguments: (_) @types) @call
(new_expression type_arguments: (_) @types) @new
(generic_type name: (_) @of type_arguments: (_) @arguments) @generic
(extends_clause value: (_) @of type_arguments: (_) @arguments) @generic
(extends_clause value: (_) @of) @same
(instantiation_expression . (_) @of) @same
(type_annotation (_) @of) @same
(parenthesized_type (_) @of) @same
(readonly_type (_) @of) @same
(non_null_expression (_) @of) @same
(satisfies_expression . (_) @of) @same
(type_query (_) @of) @same_value
(as_expression (_) @of . "as" . "const") @same
(as_expression "as" (_) @of) @cast
(array_type (_) @of) @list
(tuple_type) @tuple
[(union_type) (intersection_type)] @either
(conditional_type consequence: (_) @part alternative: (_) @part) @either
(this_type) @self
((predefined_type) @literal (#not-any-of? @literal "any" "unknown" "object"))
(nested_type_identifier module: (identifier) @typename)
(type_identifier) @typename
