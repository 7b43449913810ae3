from palace_core.syntax.canonical.lexer import c_tokens

tokens = c_tokens  # macros defeat any grammar
