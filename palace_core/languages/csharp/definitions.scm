(attribute_list) @attached

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type

(method_declaration name: (_) @name) @method
(method_declaration !body) @declaration
(constructor_declaration name: (_) @name) @method
(destructor_declaration name: (_) @name) @method
(operator_declaration operator: _ @name) @method
(conversion_operator_declaration type: (_) @subject) @method
(local_function_statement name: (_) @name) @function

(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @property
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @property
(event_declaration name: (_) @name (accessor_list)? @body) @property
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @constant
(field_declaration (modifier "static") (modifier "readonly") (variable_declaration (variable_declarator name: (_) @name))) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(enum_member_declaration name: (_) @name) @member

(namespace_declaration name: (_) @path) @namespace
(file_scoped_namespace_declaration name: (_) @path) @namespace @onwards

(invocation_expression
  function: (member_access_expression name: (identifier) @verb)
  arguments: (argument_list . (argument (string_literal) @name) (argument (lambda_expression) @value))
  (#any-of? @verb "MapGet" "MapPost" "MapPut" "MapPatch" "MapDelete")) @route
