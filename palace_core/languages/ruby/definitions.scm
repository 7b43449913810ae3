(class name: (_) @path) @class
(module name: (_) @path) @module

(program (method name: (_) @name) @function)
(method name: (_) @name) @method
(singleton_method object: (constant) @owner name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: (_) @path) @method

(assignment left: [(constant) (scope_resolution)] @path) @constant
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @path)
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor")) @property
(class body: (body_statement (call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @path)
  (#any-of? @_macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many" "scope")) @property))
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @path)
  block: (_)? @body
  (#any-of? @_macro "define_method" "alias_method")) @method

(call
  method: (identifier) @_call
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
  block: (_) @body
  (#any-of? @_call "describe" "context" "feature" "it" "specify" "scenario" "test" "shared_examples")) @test
(call
  !receiver
  method: (identifier) @verb
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#any-of? @verb "get" "post" "put" "patch" "delete")) @route
