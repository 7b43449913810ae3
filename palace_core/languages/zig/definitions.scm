(Decl (FnProto function: (IDENTIFIER) @name) (Block) @body) @function
(Decl (FnProto function: (IDENTIFIER) @name) ";") @function @declaration
(TestDecl [(STRINGLITERALSINGLE) (IDENTIFIER)] @name (Block) @body) @function

(VarDecl
  variable_type_function: (IDENTIFIER) @name
  (ErrorUnionExpr (SuffixExpr (ContainerDecl (ContainerDeclType) @_keyword "{" @body)))
  (#match? @_keyword "^enum")) @enum
(VarDecl variable_type_function: (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr (ErrorSetDecl "{" @body)))) @enum
(VarDecl variable_type_function: (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr (ContainerDecl "{" @body)))) @struct
(VarDecl
  variable_type_function: (IDENTIFIER) @name
  (ErrorUnionExpr) @_value
  (#match? @_value "^(@import[(].*|std([.]\\w+)+)$")) @ignore
(Decl (VarDecl . "const" . (IDENTIFIER) @name)) @constant
(Decl (VarDecl . "var" . (IDENTIFIER) @name)) @variable
(ContainerField field_member: (IDENTIFIER) @name) @field
(ContainerField . (ErrorUnionExpr (SuffixExpr . variable_type_function: (IDENTIFIER) @name .))) @member
