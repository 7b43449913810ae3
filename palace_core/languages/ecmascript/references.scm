; What JavaScript and TypeScript have in common.

(method_definition "get" name: (_) @id) @getter
(method_definition name: [(property_identifier) (private_property_identifier)] @id) @function
(assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @id)
  right: (function_expression) @function
  (#eq? @_prototype "prototype"))
(function_declaration name: (_) @id) @function
(generator_function_declaration name: (_) @id) @function
(function_expression name: (_)? @id) @function
[(generator_function) (arrow_function) (method_definition)] @function
(class_declaration name: (_) @id) @class
(class name: (_)? @id) @class
(object) @object
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
(return_statement (_) @result)
(arrow_function body: (expression) @result)

(import_statement (import_clause (identifier) @import) source: (_) @source (#set! field "default"))
(import_statement (import_clause (namespace_import (identifier) @import)) source: (_) @source)
(import_statement (import_clause (named_imports (import_specifier name: (_) @field @import !alias))) source: (_) @source)
(import_statement (import_clause (named_imports (import_specifier name: _ @field alias: (_) @import))) source: (_) @source)
(import_statement . source: (_) @source) @module
(export_statement (export_clause (export_specifier name: _ @field @export !alias)) source: (_) @source)
(export_statement (export_clause (export_specifier name: _ @field alias: _ @export)) source: (_) @source)
(export_statement (export_clause (export_specifier name: (_) @value @export !alias)) !source)
(export_statement (export_clause (export_specifier name: (_) @value alias: _ @export)) !source)
(export_statement (namespace_export (_) @export) source: (_) @source)
(export_statement "*" @reexport source: (_) @source)
; A component that is exported within wrappers, as in `memo(Row)` or `connect(...)(Row)`, is still that one.
(export_statement
  "default" @export
  value: (call_expression function: (_) @_wrapper arguments: (arguments . (call_expression arguments: (arguments . [(identifier) (function_expression)] @value .))))
  (#match? @_wrapper "^(React[.])?(memo|forwardRef|observer|with[A-Z]\\w*)$|^(connect|compose|with[A-Z]\\w*)[(]"))
(export_statement
  "default" @export
  value: (call_expression function: (_) @_wrapper arguments: (arguments . [(identifier) (function_expression)] @value))
  (#match? @_wrapper "^(React[.])?(memo|forwardRef|observer|with[A-Z]\\w*)$|^(connect|compose|with[A-Z]\\w*)[(]"))
(export_statement "default" @export value: (_) @value)
; `lazy(() => import("./Billing"))` stands for that module's default export.
(variable_declarator
  name: (identifier) @import
  value: (call_expression function: (_) @_lazy arguments: (arguments . (arrow_function body: (call_expression function: (import) arguments: (arguments (string) @source)))))
  (#match? @_lazy "^(React[.])?lazy|^(dynamic|loadable|defineAsyncComponent)$") (#set! field "default"))
(export_statement
  declaration: (lexical_declaration (variable_declarator name: (identifier) @export @local value: (call_expression function: (_) @_lazy)))
  (#match? @_lazy "^(React[.])?lazy|^(dynamic|loadable|defineAsyncComponent)$"))
(export_statement "default" @export declaration: (_ name: (_) @local))
; In CommonJS, the module's own value is bound as "=".
(assignment_expression left: (member_expression) @export right: (_) @value (#eq? @export "module.exports") (#set! name "="))
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @export) right: (_) @value
  (#any-of? @_exports "exports" "module.exports"))
(program [(function_declaration name: (_) @private) (class_declaration name: (_) @private)])
(program (lexical_declaration (variable_declarator name: (identifier) @private)))

(lexical_declaration (variable_declarator name: (_) @variable value: (_)? @value))
(variable_declaration (variable_declarator name: (_) @hoisted value: (_)? @value))
(for_in_statement kind: _ left: (_) @variable "of" right: (_) @each)
(for_in_statement kind: _ left: (_) @variable "in")
(catch_clause parameter: (_) @variable)
(arrow_function parameter: (_) @parameter)
(pair key: (property_identifier) @variable value: (_) @value)
(shorthand_property_identifier) @export @value @name
(object (spread_element (_) @base)) @object
; A Vue component has the members of these options as its own.
((object (pair key: (property_identifier) @_option value: (object) @base)) @object (#any-of? @_option "methods" "computed" "props"))
((object (pair key: (property_identifier) @_option value: (array (identifier) @base))) @object (#eq? @_option "mixins"))
((object
  (method_definition name: (_) @_option body: (statement_block (return_statement (object) @base)))) @object
  (#any-of? @_option "data" "setup"))
(assignment_expression left: (identifier) @assigned right: (_) @value)
(assignment_expression left: (member_expression object: (this) property: (_) @attribute) right: (_) @value)
(array_pattern) @unpack
[(object_pattern) (rest_pattern)] @pattern
(pair_pattern key: (property_identifier) @field value: (_) @part) @pattern
(shorthand_property_identifier_pattern) @pattern @field @part
(assignment_pattern left: (_) @part) @pattern
(object_assignment_pattern left: (_) @part) @pattern

(call_expression function: (identifier) @_require arguments: (arguments . (string) @source) (#eq? @_require "require")) @module
(call_expression function: (import) arguments: (arguments . (string) @source)) @module
(member_expression object: (_) @of property: (_) @field) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @new
(spread_element) @spread
(subscript_expression object: (_) @of) @element
(parenthesized_expression . (_) @of) @same
(await_expression (_) @of) @same
(assignment_expression right: (_) @of) @same
(ternary_expression consequence: (_) @part alternative: (_) @part) @either
(binary_expression operator: ["||" "??"]) @either
(array . (_) @of) @list
(this) @self
(super) @super
[(string) (template_string) (number) (regex) (array)] @literal
(identifier) @name
