(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator)
  definition: (function_definition name: (_) @id return_type: (_)? @type) @getter
  (#match? @_decorator "(property|[.]setter|[.]deleter)$"))
(function_definition name: (_) @id return_type: (_)? @type) @function
(lambda body: (_) @result) @function
(class_definition name: (_) @id) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base)) @class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block
(return_statement (_) @result)
(yield (_) @result)

(import_statement name: (dotted_name . (identifier) @import @source))
(import_statement name: (dotted_name (_) (_)) @source @module)
(import_statement name: (aliased_import name: (_) @source alias: (_) @import))
(import_from_statement module_name: (_) @source name: (dotted_name (identifier) @field @import))
(import_from_statement
  module_name: (_) @source
  name: (aliased_import name: (dotted_name (identifier) @field) alias: (_) @import))
(import_from_statement module_name: (_) @source (wildcard_import) @wildcard)

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter type: (_) @type)
(default_parameter name: (_) @parameter @optional value: (_) @from)
(typed_default_parameter name: (_) @parameter @optional type: (_) @type value: (_) @_default)
(parameters [(list_splat_pattern (identifier) @parameter @rest) (typed_parameter (list_splat_pattern (identifier) @parameter @rest))])
(lambda_parameters (list_splat_pattern (identifier) @parameter @rest))
(dictionary_splat_pattern (identifier) @parameter @rest) @literal @value
(_ type_parameters: (type_parameter (type (identifier) @type_parameter)))

(assignment
  left: (identifier) @type_parameter
  right: (call function: (_) @_maker arguments: (argument_list (keyword_argument name: (_) @_bound value: (_) @type)))
  (#match? @_maker "TypeVar$") (#eq? @_bound "bound"))
(assignment left: (identifier) @type_parameter right: (call function: (_) @_maker) (#match? @_maker "TypeVar$"))
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @variable type: (_)? @type right: (_)? @value)
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @attribute) type: (_)? @type right: (_)? @value
  (#eq? @_self "self"))
(named_expression name: (_) @hoisted value: (_) @value)
(for_statement left: (_) @variable right: (_) @each)
(list_comprehension body: (_) @from (for_in_clause left: (_) @variable right: (_) @each))
(set_comprehension body: (_) @from (for_in_clause left: (_) @variable right: (_) @each))
(dictionary_comprehension body: (_) @from (for_in_clause left: (_) @variable right: (_) @each))
(generator_expression body: (_) @from (for_in_clause left: (_) @variable right: (_) @each))
(with_item (as_pattern . (_) @inside alias: (as_pattern_target (_) @variable)))
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @variable)))
(case_pattern (dotted_name . (identifier) @variable .))
(type_alias_statement left: (type (identifier) @alias) right: (_) @type)
[(pattern_list) (tuple_pattern) (list_pattern) (tuple)] @unpack
(list_splat_pattern) @pattern
[(global_statement (identifier) @outer) (nonlocal_statement (identifier) @outer)]

(keyword_argument name: (_) @skip value: (_) @of) @same
(keyword_pattern . (identifier) @skip)
(attribute object: (_) @of attribute: (_) @field) @member
(member_type (type) @of (identifier) @field) @member
(case_pattern (dotted_name (identifier) @of . (identifier) @field) @member)
((call function: (identifier) @_name) @super (#eq? @_name "super"))
((call function: (_) @_name arguments: (argument_list . [(identifier) (attribute) (subscript)] @of)) @cast (#match? @_name "^(t[.]|typing[.])?cast$"))
(call function: (_) @callee arguments: (argument_list) @arguments) @call
(call function: (_) @callee arguments: (generator_expression) @argument) @call
[(list_splat) (dictionary_splat)] @spread
(subscript value: (_) @of subscript: (_) @arguments) @element
(generic_type (identifier) @of (type_parameter) @arguments) @generic
(type (_) @of) @same
(parenthesized_expression (_) @of) @same
(await (_) @of) @same
(assignment right: (_) @of) @same
(conditional_expression . (_) @part (_) (_) @part .) @either
[(boolean_operator) (union_type)] @either
(binary_operator operator: "|") @either
[(expression_list) (tuple)] @tuple
(list . (_) @of) @list
(list_comprehension body: (_) @of) @list
; An annotation in quotes. A `Literal` holds text, which seldom looks like a class.
((type (string (string_content) @embedded @of) @same) (#match? @embedded "^([a-z_.]+[.\\[])?_?[A-Z][A-Za-z]*[a-z]"))
[(string) (concatenated_string) (integer) (float) (list) (dictionary) (set) (dictionary_comprehension)] @literal
(block (string) @comment)
(module (string) @comment)
(identifier) @name
