"""The records that describe a language. Every command loads them, so they import no parser."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Dialect(NamedTuple):
    """What finding definitions needs to know, beyond the query."""

    line_comments: tuple[bytes, ...] = (b"//",)
    block_comment: tuple[bytes, bytes] | None = (b"/*", b"*/")
    # The query sees only the children of the root and of what it captures as @inside. That is several
    # times faster than visiting every expression.
    shallow: bool = False
    nesting_words: tuple[bytes, ...] = ()  # with `shallow`: a function is searched only if it holds one
    clauses: bool = False  # neighbouring functions of one name are clauses of one function
    overruns: bool = False  # the grammar lets a definition run on over the comments after it
    owners_are_types: bool = False  # a function with a qualified name, such as `Store::refresh`, is a method
    chains: str = ""  # the types of node by which a route or a test goes on, as in `.RequireAuthorization()`


class Context(NamedTuple):
    """Code to put around a snippet so that it parses, such as a class around a method."""

    before: str = ""
    after: str = ""
    when: str = ""  # a pattern that the snippet must start with


TOP = Context()
IN_CLASS = Context("class W {\n", "\n}")
IN_ENUM = Context("enum W {\n", "\n}")
IN_METHOD = Context("class W { void w() {\n", "\n}}")
HASH_COMMENTS = Dialect(line_comments=(b"#",), block_comment=None)


class Rules(NamedTuple):
    """What counts as formatting. The defaults are cautious: only what a rule names is ignored."""

    contexts: tuple[Context, ...] = (TOP,)  # the first in which the snippet parses is used
    optional_semicolons: bool = False
    separators: str = ""  # at the end of a snippet, these only part a member from the next
    dropped: str = ""  # the types of node that say nothing
    trailing_commas: bool = True
    significant_commas: str = ""  # the types of node in which a trailing comma means something
    # Single and double quotes agree unless the string holds one of these characters. None: they never do.
    quote_sensitive: str | None = None
    whole_expressions: str = ""  # the types of node in which parentheses around a whole child say nothing
    # A line break before a token that starts with one of these may end a statement. Not every grammar
    # notices, so such breaks are recorded.
    statement_openers: str = ""
    # What follows `return`, or a block, joins the line before unless a semicolon or a blank line is between.
    looks_past_line_ends: bool = False
    directives: str = r"#!.*"  # what is kept of a comment


class Numbering(NamedTuple):
    """How constants get their values from their places in a list, as the members of a C enum do."""

    lists: str  # the types of node that list them
    counter: str = ""  # a word that stands for the count, such as `iota`
    repeats: bool = False  # a member without a value repeats the last expression, instead of adding one to it


class Conventions(NamedTuple):
    """How projects in a language are laid out, and what a test is."""

    manifests: str = ""  # a pattern for the names of the files that list a project's dependencies
    folder_modules: str = ""  # the names, without an extension, of the files that stand for their folders
    test_name: str = "[tT]est"  # a pattern for the start of a test function's name, in a file of tests
    test_mark: str = ""  # a pattern for an annotation that makes any function a test
    helper_mark: str = ""  # a pattern for one that makes a function no test, whatever its name
    inline_tests: bool = False  # tests may be in the same file as the code
    needs_test_file_name: bool = False  # the runner collects only the files that are named as tests
    needs_test_functions: bool = False  # such a name is not enough, since tests are always functions


class Language(NamedTuple):
    """One language. Here and in `Rules`, lists of names are separated by spaces."""

    name: str  # as stored in the index; also the name of its tree-sitter grammar, unless `grammar` is set
    extensions: str
    role: Literal["code", "prose", "data"] = "code"
    file_names: str = ""  # in lower case; `dockerfile.*` stands for any extension that no language has
    interpreters: str = ""  # as named on a `#!` line
    aliases: str = ""  # other names that users may type
    claims: Callable[[str, str], bool] | None = (
        None  # by extension and text, takes a file from another language
    )
    grammar: str = ""
    queries: tuple[str, ...] = ("definitions.scm",)  # the earlier wins where two capture the same name
    dialect: Dialect = Dialect()
    rules: Rules = Rules()
    numbering: Numbering | None = None
    conventions: Conventions = Conventions()
    is_component: bool = False  # a file is markup with a script in it, and is used as a whole by its name
    formatted_like: str = ""  # the language whose `canonical.py` reads this one too
    folder: str = ""  # under `languages/`; the registry fills it in
