; A tag in lower case is HTML's.
((jsx_opening_element name: (identifier) @skip) (#match? @skip "^[a-z]"))
((jsx_self_closing_element name: (identifier) @skip) (#match? @skip "^[a-z]"))
(jsx_closing_element name: [(identifier) @skip (member_expression object: (identifier) @skip)])
