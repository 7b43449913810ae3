"""The references in a text, and the rules by which its language resolves them."""

from functools import cache

from palace_core.syntax.languages import LANGUAGES, language_of, module_of
from palace_core.syntax.references.scoping import Ranges, Scoping


@cache
def scoping_of(language: str) -> Scoping:
    module = module_of(language, "references")
    declared = module.SCOPING if module else Scoping(queries=())
    found: Scoping = declared[language] if isinstance(declared, dict) else declared
    return found._replace(
        common=found.common | found.element_methods,
        family=found.family or (LANGUAGES[language].folder if module else language),
    )


def same_family(path: str, other: str) -> bool:
    """Whether two files are in languages that can use each other's definitions."""
    first, second = language_of(path), language_of(other)
    return first == second or scoping_of(first).family == scoping_of(second).family


def packed_facts(language: str, text: str) -> bytes:
    """Parse a text and return its reference facts as bytes. A grammar can crash, so use a worker process."""
    # Imported here so that a process which only reads facts never loads a parser.
    from palace_core.syntax.references.building import facts_of
    from palace_core.syntax.references.words import word_facts

    scoping, source = scoping_of(language), text.encode(errors="replace")
    written_in, code = LANGUAGES.get(language), source
    expressions: Ranges = ()
    if scoping.split:
        written_in, code, expressions = scoping.split(language, text)
    if not written_in or not (queries := scoping_of(written_in.name).queries):
        return word_facts(text, scoping.word, written_in.dialect if written_in else None)
    return facts_of(written_in, scoping._replace(queries=queries), source, code, expressions)
