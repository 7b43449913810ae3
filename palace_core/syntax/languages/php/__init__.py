from palace_core.syntax.language import Context, Dialect, Language, Rules

_RULES = Rules(
    contexts=(Context(when=r"<\?"), Context("<?php class W {\n", "\n}"), Context("<?php\n")),
    quote_sensitive="\\$",
    whole_expressions="return_statement",
    directives=r"@[A-Z][\w\\]*(?:\((?s:.*)\))?",  # Doctrine's and Symfony's annotations
)
PHP = Language(
    "php", "php phtml", interpreters="php", dialect=Dialect(line_comments=(b"//", b"# ")), rules=_RULES
)
