(using_directive name: (_) @import [(identifier) (qualified_name) (alias_qualified_name)] @source)
(using_directive !name [(identifier) (qualified_name)] @source) @wildcard
(namespace_declaration name: (_) @id) @namespace
(file_scoped_namespace_declaration name: (_) @source) @package

(interface_declaration name: (_) @id) @interface
(interface_declaration (base_list (_) @base)) @interface
(class_declaration name: (_) @id) @class
(struct_declaration name: (_) @id) @class
(record_declaration name: (_) @id) @class
(enum_declaration name: (_) @id) @class
(_ (base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)) @class
(method_declaration returns: (_) @type name: (_) @id) @function
(method_declaration parameters: (parameter_list . (parameter (modifier) @_this type: (_) @owner)) (#eq? @_this "this")) @function
(extension_declaration (receiver_parameter type: (_) @owner)) @extension
(local_function_statement type: (_) @type name: (_) @id) @function
(delegate_declaration name: (_) @id) @class
(constructor_declaration name: (_) @id) @constructor
[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (operator_declaration) (indexer_declaration)] @function
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_expression_arm) (query_expression)] @block
(lambda_expression body: (expression) @result)

(parameter type: (_)? @type name: (_) @parameter)
(parameter name: (_) @optional "=")
(parameter (modifier) @_this name: (_) @optional (#eq? @_this "this"))
(parameter_list type: (_) @type name: (_) @parameter @rest)
(implicit_parameter) @parameter
(receiver_parameter type: (_) @type name: (_) @type_parameter)
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(variable_declarator name: (_) @variable "=" (_) @value)
(property_declaration type: (_) @type name: (_) @variable)
(event_declaration type: (_) @type name: (_) @variable)
(foreach_statement type: (_) @type left: (identifier) @variable right: (_) @each)
(from_clause name: (_) @variable (_) @each .)
(declaration_expression type: (_) @type name: (_) @variable)
(declaration_pattern type: (_) @type name: (_) @variable)
(catch_declaration type: (_) @type name: (_) @variable)
(parenthesized_variable_designation name: (_) @variable)
(recursive_pattern type: (_) @type name: (_) @variable)
(enum_member_declaration name: (_) @case)
(type_parameter name: (_) @type_parameter)
(method_declaration (modifier) @_private name: (_) @private (#eq? @_private "private"))

(argument name: (_) @skip)
(tuple_element name: (_) @skip)
(anonymous_object_creation_expression (identifier) @skip . "=")
(argument (_) @of .) @same
(object_creation_expression type: (_) @of initializer: (initializer_expression (assignment_expression left: (identifier) @qualified)))
; `new(...)` makes the type that is declared for it.
(variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression (argument_list) @arguments) @new))
(property_declaration type: (_) @callee value: (implicit_object_creation_expression (argument_list) @arguments) @new)
(method_declaration
  returns: (_) @callee
  body: [(arrow_expression_clause (implicit_object_creation_expression (argument_list) @arguments) @new)
         (block (return_statement (implicit_object_creation_expression (argument_list) @arguments) @new))])
(variable_declaration
  type: (_) @of
  (variable_declarator (implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @qualified)))))
(constructor_initializer ["this" "base"] @name @callee (argument_list) @arguments) @call
(attribute name: (_) @of (attribute_argument_list (attribute_argument . (identifier) @qualified . "=")))
(attribute name: (_) @of (attribute_argument_list (attribute_argument (assignment_expression left: (identifier) @qualified))))
(with_expression . (_) @of (with_initializer . (identifier) @qualified))
(recursive_pattern type: (_) @of (property_pattern_clause (subpattern . (identifier) @qualified)))
(implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @qualified)))
(member_access_expression expression: _ @of name: (_) @field) @member
((alias_qualified_name alias: (_) @skip name: (_) @of) @same (#eq? @skip "global"))
((alias_qualified_name alias: (_) @of name: (_) @field) @member (#not-eq? @of "global"))
(qualified_name qualifier: (_) @of name: (_) @field) @member
(conditional_access_expression
  condition: (_) @of
  [(member_binding_expression name: (_) @qualified) (invocation_expression function: (member_binding_expression name: (_) @qualified))])
(conditional_access_expression (_) @of .) @same
(member_binding_expression name: (_) @field) @member
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_)? @arguments) @new
(generic_name (identifier) @of (type_argument_list) @arguments) @generic
(primary_constructor_base_type type: (_) @of) @same
(nullable_type type: (_) @of) @same
(await_expression (_) @of) @same
(parenthesized_expression (_) @of) @same
(postfix_unary_expression (_) @of) @same
(array_type type: (_) @of) @list
(cast_expression type: (_) @of) @cast
(as_expression right: (_) @of) @cast
(element_access_expression expression: (_) @of) @element
(conditional_expression consequence: (_) @part alternative: (_) @part) @either
(binary_expression operator: "??") @either
"this" @self
"base" @super
[(string_literal) (interpolated_string_expression)] @text
((predefined_type) @text (#eq? @text "string"))
((predefined_type) @literal (#not-eq? @literal "object"))
(integer_literal) @literal
(attribute name: (identifier) @typename @annotation)
(attribute name: (identifier) @callee (attribute_argument_list)? @arguments) @new
(attribute name: (qualified_name name: (identifier) @annotation))
(_ type: (identifier) @typename)
(identifier) @name
