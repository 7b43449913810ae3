(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator)
  definition: (function_definition name: (_) @name) @property
  (#match? @_decorator "(property|[.]setter|[.]deleter)$"))
(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator)
  definition: (_) @declaration
  (#match? @_decorator "^(\\w+[.])?overload$"))
(decorator) @attached

(function_definition name: (_) @name body: (_) @inside) @function
(class_definition name: (_) @name body: (_) @inside) @class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(assignment left: (identifier) @name right: (lambda)) @function
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list (identifier) @name)) @variable

[
  (decorated_definition) (block) (ERROR)
  (if_statement) (elif_clause) (else_clause) (match_statement) (case_clause)
  (try_statement) (except_clause) (finally_clause)
  (with_statement) (for_statement) (while_statement)
] @inside
