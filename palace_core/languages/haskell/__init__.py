from palace_core.syntax.language import TOP, Context, Dialect, Language, Rules

_RULES = Rules(contexts=(TOP, Context("instance W where\n")), trailing_commas=False)
HASKELL = Language(
    "haskell", "hs", dialect=Dialect((b"--",), (b"{-", b"-}"), clauses=True, overruns=True), rules=_RULES
)
