(class_definition name: (_) @id) @class
(class_definition superclass: (superclass (type_identifier) @base)) @class
(class_definition interfaces: (interfaces (type_identifier) @base)) @class
(enum_declaration name: (_) @id) @class
(mixin_declaration (identifier) @id) @class
[(function_signature name: (_) @id) (getter_signature name: (_) @id) (setter_signature name: (_) @id)] @function
(constructor_signature) @constructor
[(function_body) (function_expression)] @function
[(block) (for_statement)] @block

; A signature and its body are neighbours, so the parameters are bound where the body is.
(_
  [
    (function_signature (formal_parameter_list [(formal_parameter (identifier) @variable) (_ (formal_parameter (identifier) @variable))]))
    (method_signature (_ (formal_parameter_list [(formal_parameter (identifier) @variable) (_ (formal_parameter (identifier) @variable))])))
  ] . (function_body) @within)
(formal_parameter (identifier) @parameter)
(initialized_variable_definition (type_identifier)? @type name: (_) @variable)
[(initialized_identifier . (identifier) @variable) (static_final_declaration . (identifier) @variable)]
(for_loop_parts name: (_) @variable)
(enum_constant name: (_) @case)

[(label (identifier) @skip) (constructor_signature name: (_) @skip)]
(_ [(identifier) (this)] @of . (selector (unconditional_assignable_selector (identifier) @qualified)))
[(unconditional_assignable_selector (identifier) @qualified) (conditional_assignable_selector (identifier) @qualified) (cascade_selector (identifier) @qualified)]
(this) @self
(type_identifier) @typename
(identifier) @name
