; Read before references.scm.

(namespace_definition name: (_) @id) @namespace
(using_declaration "namespace" (_) @source) @wildcard
(using_declaration
  "using" . (qualified_identifier name: [(identifier) @import (qualified_identifier name: [(identifier) @import (_ name: (identifier) @import)])]) @value)
(namespace_alias_definition name: (_) @import (_) @source .)
(class_specifier name: (type_identifier)? @id body: (_)) @class
(_ (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)) @class
(enum_specifier ["class" "struct"] name: (_) @id body: (_)) @class
; Only a constructor has no type.
(function_definition
  !type declarator: (function_declarator
    declarator: [
      (identifier) @id
      (qualified_identifier scope: (_) @owner name: (identifier) @id)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @id))
    ])) @constructor
(field_declaration_list (declaration !type declarator: (function_declarator declarator: (identifier) @id)) @constructor)
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (identifier) @id))
    (_ (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (identifier) @id)))
  ]) @function
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @id)))
    (_ (function_declarator declarator: (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @id))))
  ]) @function
(field_declaration
  type: (_) @type
  declarator: [(function_declarator declarator: (field_identifier) @id) (_ (function_declarator declarator: (field_identifier) @id))]) @function
(lambda_expression) @function
[(for_range_loop) (catch_clause) (if_statement)] @block

(optional_parameter_declaration type: (_) @type declarator: (_) @parameter @optional)
(parameter_declaration type: (_) @type @parameter !declarator (#not-eq? @type "void"))
(variadic_parameter_declaration declarator: (_) @parameter @rest)
(for_range_loop type: (_) @type declarator: (_) @variable right: (_) @each)
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @variable))
(alias_declaration name: (_) @alias type: (_) @type)
(type_parameter_declaration (type_identifier) @type_parameter)
[(reference_declarator) (structured_binding_declarator)] @pattern

(qualified_identifier scope: (_) @of name: (_) @field) @member
(declaration type: (_) @callee declarator: (init_declarator value: [(argument_list) (initializer_list)] @arguments @new))
(new_expression type: (_) @callee arguments: (_)? @arguments) @new
[(template_type name: (_) @of arguments: (_) @arguments) (template_function name: (_) @of arguments: (_) @arguments)] @generic
(field_initializer (field_identifier) @name)
(this) @self
(primitive_type) @typename
(placeholder_type_specifier) @skip
(namespace_identifier) @typename
