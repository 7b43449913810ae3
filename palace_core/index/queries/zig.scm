(Decl (FnProto function: (_) @name) (Block) @body) @function
(Decl (FnProto function: (_) @name) ";") @function @declaration
(TestDecl [(STRINGLITERALSINGLE) (IDENTIFIER)] @name (Block) @body) @function

(VarDecl
  variable_type_function: (_) @name
  (ErrorUnionExpr (SuffixExpr [(ContainerDecl (ContainerDeclType "enum" .) "{" @body) (ErrorSetDecl "{" @body)]))) @enum
(VarDecl variable_type_function: (_) @name (ErrorUnionExpr (SuffixExpr (ContainerDecl "{" @body)))) @struct
(VarDecl
  variable_type_function: (_) @name
  (ErrorUnionExpr) @_value
  (#match? @_value "^(@import[(].*|std([.]\\w+)+)$")) @ignore
(Decl (VarDecl "const" variable_type_function: (_) @name)) @constant
(Decl (VarDecl "var" variable_type_function: (_) @name)) @variable
