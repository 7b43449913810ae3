(Decl (FnProto function: (_) @id)) @function
(ContainerDecl) @object
[(Block) (ForStatement) (IfStatement) (WhileStatement)] @block

(ParamDecl parameter: (_) @parameter)
(VarDecl variable_type_function: (_) @variable)
(ContainerField field_member: (_) @variable)
(_ variable: (IDENTIFIER) @variable)

[(FieldOrFnCall (IDENTIFIER) @qualified) (FieldInit field_member: (_) @qualified)]
(IDENTIFIER) @name
