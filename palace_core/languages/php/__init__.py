from palace_core.syntax.language import Context, Conventions, Dialect, Language, Rules

_RULES = Rules(
    contexts=(
        Context(when=r"<\?"),
        Context("<?php class W {\n", "\n}"),
        Context("<?php\n"),
        Context("<?php enum W {\n", "\n}"),
        Context("<?php\n", "\n;"),
    ),
    quote_sensitive="\\$",
    whole_expressions="return_statement",
    directives=r"@[A-Z][\w\\]*(?:\((?s:.*)\))?",  # Doctrine's and Symfony's annotations
)
_CONVENTIONS = Conventions(manifests=r"composer\.json", test_mark=r"#\[Test\b")
PHP = Language(
    "php",
    "php phtml",
    interpreters="php",
    claims=lambda extension, text: text.startswith("<?php"),  # Drupal's `.module`, `.inc` and many more
    dialect=Dialect(line_comments=(b"//", b"# ")),
    rules=_RULES,
    conventions=_CONVENTIONS,
)
