(annotation) @attached
(function_body) @continues

(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name (class_body) @body) @interface
(enum_declaration name: (_) @name) @enum
(extension_type_declaration name: (_) @name) @class
(extension_declaration class: (type_identifier) @name) @impl
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters)]) @type
(type_alias (type_identifier) @name . (formal_parameter_list)) @type

(method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @property
(method_signature (function_signature name: (_) @name)) @method
(method_signature (operator_signature "operator" . _ @name)) @method
(method_signature (_ (identifier) @name . (formal_parameter_list))) @method
(declaration [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @property @declaration
(declaration (function_signature name: (_) @name)) @method @declaration
(declaration (_ (identifier) @name . (formal_parameter_list))) @method
(program (function_signature name: (_) @name) @function)
(program [(getter_signature name: (_) @name) (setter_signature name: (_) @name)] @property)
(lambda_expression parameters: (function_signature name: (_) @name)) @function

(static_final_declaration . (identifier) @name) @constant
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))
(declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @field
(enum_constant name: (_) @name) @member

(expression_statement
  . (identifier) @_call
  . (selector (argument_part (arguments . (argument (string_literal) @name) (argument (function_expression) @value))))
  (#any-of? @_call "group" "test" "testWidgets")) @test
