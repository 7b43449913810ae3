; A block is named by its last label, and a resource's type is its parent: `local_file.welcome_note`.
(block . (identifier) . (string_lit) @owner . (string_lit) @name . (block_start) @body) @resource
(block . (identifier) @owner . (string_lit) @name . (block_start) @body) @resource
(block . (identifier) @name . (block_start) @body (body) @inside (#eq? @name "locals")) @key
(block . (identifier) @name . (block_start) @body) @key
(attribute . (identifier) @name) @variable

(config_file (body) @inside)
