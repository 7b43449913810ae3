(call !receiver method: (_) @_require arguments: (argument_list . (string . (string_content) @source .))
  (#any-of? @_require "require" "require_relative")) @module
(class name: [(constant) @id (scope_resolution name: (_) @id)]) @class
(class superclass: (superclass (_) @base)) @class
(module name: [(constant) @id (scope_resolution name: (_) @id)]) @class
(_ body: (body_statement
  (call !receiver method: (_) @_mixin arguments: (argument_list (_) @base))
  (#any-of? @_mixin "include" "extend" "prepend"))) @class
((method name: (_) @id) @constructor (#eq? @id "initialize"))
; To name a method is to call it.
(method name: (_) @id) @getter
(singleton_method name: (_) @id) @getter
; What a concern defines in these blocks belongs to the module itself.
(call method: (_) @_opener block: (_) @function (#not-any-of? @_opener "included" "prepended" "class_methods"))
(lambda) @function
[(method body: (body_statement (_) @result .)) (singleton_method body: (body_statement (_) @result .))]
(return (argument_list . (_) @result .))

[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)]
[
  (optional_parameter name: (_) @parameter) (keyword_parameter name: (_) @parameter) (splat_parameter name: (_) @parameter)
  (hash_splat_parameter name: (_) @parameter) (block_parameter name: (_) @parameter)
]
[(optional_parameter name: (_) @optional) (keyword_parameter name: (_) @optional value: (_)) (block_parameter name: (_) @optional)]
[(splat_parameter name: (_) @rest) (hash_splat_parameter name: (_) @rest)]
[(splat_argument) (hash_splat_argument) (block_argument) (forward_argument)] @spread
(destructured_parameter (identifier) @variable)
(assignment left: [(identifier) (constant) (left_assignment_list)] @variable right: (_) @value)
(operator_assignment left: (identifier) @variable operator: "||=" right: (_) @value)
(assignment left: (instance_variable) @attribute right: (_) @value)
(operator_assignment left: (instance_variable) @attribute operator: "||=" right: (_) @value)
(call !receiver method: (_) @_attr arguments: (argument_list (simple_symbol) @variable) (#match? @_attr "^attr_"))
(call !receiver method: (_) @_alias arguments: (argument_list . (simple_symbol) @variable) (#eq? @_alias "alias_method"))
(class body: (body_statement (call !receiver method: (_) @_macro arguments: (argument_list . (simple_symbol) @variable)
  (#any-of? @_macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many" "scope"))))
(exception_variable (_) @variable)
(for pattern: (_) @variable)
(left_assignment_list) @unpack

(call receiver: (_) @callee method: (_) @_new (#eq? @_new "new")) @new
(call receiver: (_) @of method: (_) @qualified)
(call method: (_) @callee arguments: (_)? @arguments) @call
(scope_resolution scope: (_)? @of name: (_) @field) @member
; `before_action :load_user` and `map(&:title)` name methods.
(class body: (body_statement (call !receiver arguments: (argument_list (simple_symbol) @name))))
(block_argument (simple_symbol) @field) @member
(parenthesized_statements (_) @of .) @same
(operator_assignment operator: "||=" right: (_) @of) @same
; `save(user:)` is short for `save(user: user)`.
(pair key: (hash_key_symbol) @name !value)
(self) @self
[(string) (integer) (array) (hash)] @literal
[(identifier) (constant) (instance_variable)] @name
