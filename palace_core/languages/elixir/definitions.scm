(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute)
  (#any-of? @_attribute "doc" "typedoc" "spec" "impl" "deprecated" "tag")) @attached

(call target: (identifier) @_form (arguments . (alias) @path) (do_block) @body (#eq? @_form "defmodule")) @module
(call target: (identifier) @_form (arguments . (alias) @path) (do_block) @body (#eq? @_form "defprotocol")) @interface
(call
  target: (identifier) @_form
  (arguments (keywords (pair value: (alias) @subject)))
  (do_block) @body
  (#eq? @_form "defimpl")) @impl

(call
  target: (identifier) @_form
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_form "def" "defp" "defdelegate" "defn" "defnp")) @function
(call
  target: (identifier) @_form
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_form "defmacro" "defmacrop" "defguard" "defguardp")) @macro
((call target: (identifier) @_form (arguments . (call) .)) @declaration
  (#any-of? @_form "def" "defp")
  (#not-match? @declaration "end$"))

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))
  (#any-of? @_attribute "type" "typep" "opaque")) @type
(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments
      [
        (binary_operator left: (call target: (identifier) @name) operator: "::")
        (binary_operator left: (binary_operator left: (call target: (identifier) @name)) operator: "when")
      ]))
  (#any-of? @_attribute "callback" "macrocallback")) @function @declaration
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-match? @name "^(\\w*doc|spec|impl|deprecated|typep?|opaque|\\w*callbacks?|behaviour|derive|\\w*compile)$")
  (#not-match? @name "^(dialyzer|enforce_keys|external_resource|on_definition|(module|describe)?tag)$")) @constant

(call target: (identifier) @_form (arguments . (string) @name) (do_block) @body (#any-of? @_form "describe" "test" "property")) @test
(call
  target: (identifier) @verb
  (arguments . (string) @name)
  (do_block) @body
  (#any-of? @verb "get" "post" "put" "patch" "delete")) @route
