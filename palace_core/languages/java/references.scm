(package_declaration [(identifier) (scoped_identifier)] @source) @package
(import_declaration [(identifier) (scoped_identifier)] @source (asterisk) @wildcard)
(import_declaration (scoped_identifier scope: (_) @source name: (_) @field @import) .)

(class_declaration name: (_) @id) @class
(record_declaration name: (_) @id) @class
(enum_declaration name: (_) @id) @class
(_ superclass: (superclass (_) @base)) @class
(_ interfaces: (super_interfaces (type_list (_) @base))) @class
(interface_declaration name: (_) @id) @interface
(interface_declaration (extends_interfaces (type_list (_) @base))) @interface
(annotation_type_declaration name: (_) @id) @interface
(object_creation_expression type: (_) @base (class_body) @object)
(enum_constant name: (_) @base body: (_) @object)
(method_declaration type: (_) @type name: (_) @id) @function
(annotation_type_element_declaration type: (_) @type name: (_) @id) @function
(constructor_declaration name: (_) @id) @constructor
(compact_constructor_declaration name: (_) @id) @constructor
(lambda_expression) @function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @block
(lambda_expression body: (expression) @result)

(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter (variable_declarator name: (_) @parameter @rest)) @type
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(_ type: (_) @type declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @variable value: (_) @each)
(resource type: (_) @type name: (_) @variable value: (_) @value)
(catch_formal_parameter (catch_type) @type name: (_) @variable)
(instanceof_expression right: (_) @type name: (_) @variable)
(type_pattern . (_) @type (identifier) @variable)
(enum_constant name: (_) @case)
(type_parameter (type_identifier) @type_parameter (type_bound . (_) @type)?)
(method_declaration (modifiers "private") name: (_) @private)

((type_identifier) @skip (#eq? @skip "var"))
[(labeled_statement (identifier) @skip) (break_statement (identifier) @skip) (continue_statement (identifier) @skip)]
(annotation name: (_) @of arguments: (annotation_argument_list (element_value_pair key: (_) @field) @member))
(switch_label (identifier) @field) @member
(method_invocation object: (_) @of name: (_) @qualified)
(method_invocation name: (_) @callee arguments: (_) @arguments) @call
(method_reference . (_) @of (identifier) @field @mentioned .) @member
(method_reference . (_) @callee @mentioned "new") @new
(explicit_constructor_invocation constructor: (_) @name @callee arguments: (_) @arguments) @call
(field_access object: (_) @of field: (this)) @cast
(field_access object: (_) @of field: (identifier) @field) @member
(scoped_identifier scope: (_) @of name: (_) @field) @member
(scoped_type_identifier . (_) @of (type_identifier) @field .) @member
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @new
(cast_expression type: (_) @of) @cast
(array_access array: (_) @of) @element
(parenthesized_expression (_) @of) @same
(wildcard (_) @of .) @same
(annotated_type (_) @of .) @same
(ternary_expression consequence: (_) @part alternative: (_) @part) @either
(catch_type) @either
(generic_type . (_) @of (type_arguments) @arguments) @generic
(array_type element: (_) @of) @list
(class_literal (_) @of) @class_of
(spread_parameter [(type_identifier) (generic_type) (scoped_type_identifier)] @of) @list
(this) @self
(super) @super
(string_literal) @text
[(integral_type) (floating_point_type) (boolean_type) (void_type) (decimal_integer_literal)] @literal
[(marker_annotation name: (identifier) @typename) (annotation name: (identifier) @typename)]
(type_identifier) @typename
(identifier) @name
