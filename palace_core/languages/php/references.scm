(namespace_definition name: (_) @id body: (_)) @namespace
(namespace_definition name: (_) @source !body) @package
(namespace_use_clause (qualified_name (name) @field .) @source alias: (_) @import)
(namespace_use_clause (qualified_name (name) @field @import .) @source !alias)
(namespace_use_declaration (namespace_use_clause . (name) @field @source alias: (_) @import))
(namespace_use_declaration (namespace_use_clause . (name) @field @source @import !alias))
(namespace_use_declaration (namespace_name) @source body: (_ (namespace_use_clause . (name) @field @import !alias)))
(namespace_use_declaration (namespace_name) @source body: (_ (namespace_use_clause . (name) @field alias: (_) @import)))

(class_declaration name: (_) @id) @class
(trait_declaration name: (_) @id) @class
(enum_declaration name: (_) @id) @class
(interface_declaration name: (_) @id) @interface
(interface_declaration (base_clause (_) @base)) @interface
(anonymous_class) @class
(_ [(base_clause (_) @base) (class_interface_clause (_) @base)]) @class
(_ body: (declaration_list (use_declaration [(name) (qualified_name)] @base))) @class
(function_definition name: (_) @id return_type: (_)? @type) @function
(method_declaration name: (_) @id return_type: (_)? @type) @function
[(anonymous_function) (arrow_function)] @function
(return_statement (_) @result)
(arrow_function body: (_) @result)

(simple_parameter type: (_)? @type name: (_) @parameter)
(variadic_parameter name: (_) @parameter @rest)
[(simple_parameter name: (_) @optional default_value: (_)) (property_promotion_parameter name: (_) @optional default_value: (_))]
[(argument (variadic_unpacking)) (variadic_placeholder)] @spread
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @attribute) @parameter)
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @variable)))
(const_element . (name) @variable)
(enum_case name: (_) @case)
(assignment_expression left: (variable_name) @variable right: (_) @value)
(assignment_expression
  left: (member_access_expression object: (_) @_this name: (name) @attribute) right: (_) @value (#eq? @_this "$this"))
(catch_clause type: (_) @type name: (_) @variable)
(foreach_statement . (_) @each . [(variable_name) @variable (pair (variable_name) @variable)])

[(variable_name (name) @skip) (namespace_name (name) @skip) (argument name: (_) @skip)]
(argument (_) @of .) @same
(qualified_name (name) @field .) @source @module
(member_access_expression object: (_) @of name: (name) @field) @member
(nullsafe_member_access_expression object: (_) @of name: (name) @field) @member
((class_constant_access_expression . (_) @of (name) @skip .) @class_of (#eq? @skip "class"))
(class_constant_access_expression . (_) @of (name) @field .) @member
(scoped_property_access_expression scope: (_) @of name: (variable_name (name) @field)) @member
; `[Mailer::class, 'send']` is a callable.
(array_creation_expression
  . (array_element_initializer . (class_constant_access_expression . (_) @of (name) @_class .) .)
  . (array_element_initializer . (_ . (string_content) @field @member @mentioned .) .) .
  (#eq? @_class "class"))
(member_call_expression object: (_) @of name: (name) @qualified @callee arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @of name: (name) @qualified @callee arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @of name: (name) @qualified @callee arguments: (_) @arguments) @call
(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
(attribute . [(name) (qualified_name)] @callee parameters: (_)? @arguments) @new
(object_creation_expression . [(name) (qualified_name)] @callee (arguments)? @arguments) @new
[(named_type (_) @of) (optional_type (_) @of) (parenthesized_expression (_) @of)] @same
[(union_type) (type_list)] @either
(binary_expression operator: "??") @either
(conditional_expression body: (_) @part alternative: (_) @part) @either
((relative_scope) @super (#eq? @super "parent"))
(relative_scope) @self
[(string) (encapsed_string) (array_creation_expression)] @literal
[(class_constant_access_expression . (name) @typename) (_ scope: (name) @typename) (binary_expression "instanceof" right: (name) @typename)]
[(name) (variable_name)] @name
