(package_clause (_) @source) @package

(function_declaration name: (_) @id result: (_)? @type) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @id result: (_)? @type) @function
(method_elem name: (_) @id result: (_)? @type) @function
(func_literal result: (_)? @type) @function
(function_type result: (_)? @type) @function
(type_spec name: (_) @id type: (interface_type)) @interface
(type_spec type: (interface_type (type_elem (_) @base))) @interface
(type_spec name: (_) @id) @class
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base)))) @class
(type_spec type: [(slice_type) (map_type) (array_type)] @base) @class
(slice_type element: [(struct_type) (interface_type)] @class)
(map_type value: (struct_type) @class)
(composite_literal type: (struct_type) @class)
(field_declaration type: (struct_type) @class)
(var_spec type: (struct_type) @class)
(type_assertion_expression type: (interface_type) @interface)
[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @block

(import_spec name: (package_identifier) @import path: (_) @source)
(import_spec !name path: (_) @import @source)
(import_spec name: (dot) @wildcard path: (_) @source)

(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @variable type: (_) @type)))
(_ result: (parameter_list (parameter_declaration name: (_) @variable type: (_) @type)))
(parameter_declaration name: (_) @parameter type: (_) @type)
(_ parameters: (parameter_list (parameter_declaration !name) @parameter))
(variadic_parameter_declaration name: (_) @parameter @rest) @type
(variadic_parameter_declaration !name) @parameter @rest
(type_parameter_declaration name: (_) @type_parameter type: (type_constraint (_) @type))
(field_declaration name: (_) @variable type: (_) @type)
(var_spec name: (_) @variable type: (_)? @type value: (_)? @value)
(const_spec name: (identifier) @variable type: (_)? @type)
(short_var_declaration left: (_) @variable right: (_) @value)
(receive_statement left: (_) @variable ":=" right: (_) @value)
(range_clause left: (expression_list . (_) @variable) ":=")
(range_clause left: (expression_list (_) . (_) @variable) ":=" right: (_) @each)
(type_switch_statement alias: (_) @variable)
(type_alias name: (_) @alias type: (_) @type)
(expression_list) @unpack @tuple

(selector_expression operand: (_) @of field: (_) @field) @member
(qualified_type package: (_) @of name: (_) @field) @member
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)] @of
  body: (literal_value (keyed_element key: (literal_element (identifier) @field) @member)))
(composite_literal
  type: [(slice_type element: (_) @of) (array_type element: (_) @of)]
  body: (literal_value (literal_element (literal_value (keyed_element key: (literal_element (identifier) @field) @member)))))
(composite_literal
  type: (map_type value: (_) @of)
  body: (literal_value (keyed_element
    value: (literal_element (literal_value (keyed_element key: (literal_element (identifier) @field) @member))))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @field) @member)))
(composite_literal type: (struct_type) body: (literal_value (keyed_element key: (literal_element (identifier) @skip))))
(call_expression function: (identifier) @_make arguments: (argument_list . (_) @of) (#any-of? @_make "new" "make")) @cast
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(variadic_argument) @spread
(composite_literal type: (_) @of) @cast
(type_assertion_expression type: (_) @of) @cast
(type_conversion_expression type: (_) @of) @cast
(index_expression operand: (_) @of) @element
(unary_expression operator: "<-" operand: (_) @of) @element
(unary_expression operator: ["&" "*"] operand: (_) @of) @same
(slice_expression operand: (_) @of) @same
(parenthesized_expression (_) @of) @same
(pointer_type (_) @of) @same
(type_elem . (_) @of) @same
(parameter_declaration type: (_) @of) @same
(parameter_list) @tuple
(generic_type type: (_) @of type_arguments: (_) @arguments) @generic
(slice_type element: (_) @of) @list
(array_type element: (_) @of) @list
(map_type value: (_) @of) @list
(channel_type value: (_) @of) @list
(variadic_parameter_declaration type: (_) @of) @list
[(interpreted_string_literal) (raw_string_literal) (int_literal)] @literal
(type_identifier) @typename
[(identifier) (package_identifier)] @name
