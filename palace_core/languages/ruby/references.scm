(class name: [(constant) @id (scope_resolution name: (_) @id)]) @class
(class superclass: (superclass (_) @base)) @class
(module name: [(constant) @id (scope_resolution name: (_) @id)]) @class
(_ body: (body_statement
  (call !receiver method: (_) @_mixin arguments: (argument_list (_) @base))
  (#any-of? @_mixin "include" "extend" "prepend"))) @class
(method name: (_) @id) @function
(singleton_method name: (_) @id) @function
[(block) (do_block) (lambda)] @function
(method body: (body_statement (_) @result .))

[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)]
[
  (optional_parameter name: (_) @parameter) (keyword_parameter name: (_) @parameter) (splat_parameter name: (_) @parameter)
  (hash_splat_parameter name: (_) @parameter) (block_parameter name: (_) @parameter)
]
(destructured_parameter (identifier) @variable)
(assignment left: [(identifier) (constant) (left_assignment_list)] @variable right: (_) @value)
(operator_assignment left: (identifier) @variable operator: "||=" right: (_) @value)
(assignment left: (instance_variable) @attribute right: (_) @value)
(exception_variable (_) @variable)
(for pattern: (_) @variable)
(left_assignment_list) @unpack

(call receiver: (_) @callee method: (_) @_new (#eq? @_new "new")) @new
(call receiver: (_) @of method: (_) @qualified)
(call method: (_) @callee arguments: (_)? @arguments) @call
(scope_resolution scope: (_) @of name: (_) @field) @member
; `before_action :load_user` and `map(&:title)` name methods.
(class body: (body_statement (call !receiver arguments: (argument_list (simple_symbol) @name))))
(block_argument (simple_symbol) @field) @member
(parenthesized_statements (_) @of .) @same
(self) @self
[(string) (integer) (array) (hash)] @literal
[(identifier) (constant) (instance_variable)] @name
