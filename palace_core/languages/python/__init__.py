from palace_core.syntax.language import HASH_COMMENTS, Conventions, Language, Numbering, Rules

_RULES = Rules(
    optional_semicolons=True,
    significant_commas="subscript type_parameter",
    quote_sensitive="",
    whole_expressions="return_statement assignment if_statement elif_clause while_statement keyword_argument",
)
_CONVENTIONS = Conventions(
    manifests=r"pyproject\.toml|requirements\.txt",
    folder_modules="__init__",
    helper_mark="fixture",
    needs_test_file_name=True,
    needs_test_functions=True,
)
PYTHON = Language(
    "python",
    "py pyi pyw ipynb",
    interpreters="python pypy uv uvx pipx",
    dialect=HASH_COMMENTS._replace(shallow=True, nesting_words=(b"def ", b"class ")),
    rules=_RULES,
    numbering=Numbering("block", counter="auto"),
    conventions=_CONVENTIONS,
)
