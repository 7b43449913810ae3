(call target: (identifier) @_keyword (arguments . (alias) @id) (#any-of? @_keyword "defmodule" "defprotocol")) @class
(call
  target: (identifier) @_keyword
  (arguments . [(identifier) @id (call target: (identifier) @id) (binary_operator left: (call target: (identifier) @id))])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defdelegate")) @function
(stab_clause) @function

(call
  target: (identifier) @_keyword
  (arguments . [(call (arguments (_) @parameter)) (binary_operator left: (call (arguments (_) @parameter)))])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop"))
(stab_clause left: (arguments (_) @parameter))
(binary_operator left: [(identifier) (tuple) (list) (map)] @variable operator: ["=" "<-"] right: (_) @_value)
[(tuple) (list) (map) (map_content) (keywords)] @pattern
(pair value: (_) @part) @pattern

(dot left: (_) @of right: (identifier) @field) @member
[(identifier) (alias)] @name
