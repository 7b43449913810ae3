(attribute_item) @attached

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function @declaration
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @member
(field_declaration name: (_) @name) @field
(trait_item name: (_) @name) @interface
(impl_item type: (_) @subject) @impl
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type @declaration
(mod_item name: (_) @name) @module
(mod_item !body) @declaration
(const_item name: (_) @name) @constant
(static_item (mutable_specifier) name: (_) @name) @variable
(static_item name: (_) @name) @constant
(macro_definition name: (_) @name . _ @body) @macro

; Items wrapped in a macro, as in `cfg_net! { pub fn connect() {} }`.
(source_file
  (macro_invocation (token_tree . "{") @items
    (#match? @items "\\b(fn|struct|enum|trait|impl|mod|static)\\b")))
(declaration_list
  (macro_invocation (token_tree . "{") @items
    (#match? @items "\\b(fn|struct|enum|trait|impl|mod|static)\\b")))
