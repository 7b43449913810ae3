(function_statement (function_name) @name "{" @body) @function
(class_statement . (simple_name) @name "{" @body) @class
(class_method_definition (simple_name) @name "{" @body) @method
(class_property_definition (variable) @subject) @field
(enum_statement (simple_name) @name "{" @body) @enum
(enum_member (simple_name) @name) @member
