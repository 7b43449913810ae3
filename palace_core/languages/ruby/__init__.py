from palace_core.syntax.language import HASH_COMMENTS, Conventions, Language, Rules

_RULES = Rules(
    optional_semicolons=True,
    significant_commas="array_pattern destructured_parameter",
    quote_sensitive="\\#",
    statement_openers="([{+-*&/<:",
    directives=r"#!.*|\b(?:frozen_string_literal|(?:en)?coding|shareable_constant_value):\s*\S+",
)
RUBY = Language(
    "ruby",
    "rb rake gemspec ru",
    file_names="rakefile gemfile",
    interpreters="ruby",
    dialect=HASH_COMMENTS,
    rules=_RULES,
    conventions=Conventions(manifests="Gemfile"),
)
