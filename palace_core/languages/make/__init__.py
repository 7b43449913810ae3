from palace_core.syntax.language import HASH_COMMENTS, Language

MAKE = Language(
    "make", "mk mak", "data", file_names="makefile gnumakefile makefile.*", queries=(), dialect=HASH_COMMENTS
)
