((comment) @attached (#match? @attached "^//(go:|export )"))

(function_declaration name: (_) @name) @function
(function_declaration !body) @declaration
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @method @declaration

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body) @inside) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(const_spec (identifier) @name) @constant
(var_spec name: (_) @name value: (expression_list . (func_literal body: (_) @body))) @function
(var_spec (identifier) @name) @variable

[(type_declaration) (const_declaration) (var_declaration) (var_spec_list) (ERROR)] @inside
