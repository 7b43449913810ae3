"""Declaring frameworks' rules, choosing those that fit a file, and running them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from palace_core.plugins import framework_modules
from palace_core.syntax.application.facts import Consumption, Fact, Manifest, Provision, Request, pack
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.tree import languages_with_expressions
from palace_core.syntax.languages import NAMES

Reading = Callable[[Source], None]

CODE_LANGUAGES = " ".join(languages_with_expressions())  # those whose code rules can read


class Rule(NamedTuple):
    name: str
    read: Reading
    languages: frozenset[str]
    paths: str
    words: tuple[str, ...]
    is_fallback: bool
    is_deferred: bool


def rule(
    *,
    languages: str = "",
    paths: str = "",
    words: Sequence[str] = (),
    is_fallback: bool = False,
    is_deferred: bool = False,
) -> Callable[[Reading], Rule]:
    """Return a decorator that makes a function a rule, run on the files that meet every given condition.

    `languages` are separated by spaces. `paths` is a regular expression that is searched for in the path.
    The text must have one of `words`. A fallback runs last, on what other rules have not claimed.

    A deferred rule is not run until a question is about a handler or a key. It may only record requests, the
    URLs that they start with, and uses of keys other than `file:` and `symbol:`.
    """
    if unknown := set(languages.split()) - NAMES:
        raise ValueError(f"A rule names an unknown language: {', '.join(sorted(unknown))}")
    if not (languages or paths):
        raise ValueError("A rule needs languages or paths, or it would read every file")

    def declare(read: Reading) -> Rule:
        name = f"{read.__module__.split('.')[2]}.{read.__name__}"
        return Rule(name, read, frozenset(languages.split()), paths, tuple(words), is_fallback, is_deferred)

    return declare


@cache
def _rules_in(language: str) -> list[Rule]:
    declared = [value for module in framework_modules("rules") for value in vars(module).values()]
    rules = dict.fromkeys(value for value in declared if isinstance(value, Rule))
    fitting = [found for found in rules if not found.languages or language in found.languages]
    return sorted(fitting, key=lambda found: found.is_fallback)


def rules_for(
    path: str, language: str, text: str | None = None, *, with_deferred: bool = True
) -> Iterator[Rule]:
    """Yield the rules that apply to a file. Without `text`, their required words are not checked."""
    return (
        found
        for found in _rules_in(language)
        if (with_deferred or not found.is_deferred)
        and (not found.paths or re.search(found.paths, path))
        and (text is None or not found.words or any(word in text for word in found.words))
    )


def application_facts(
    path: str, language: str, text: str, manifests: Sequence[Manifest], with_deferred: bool = True
) -> bytes:
    """Return a file's facts, packed. A grammar can crash, so call this in a worker process."""
    source = Source(path, language, text, manifests)
    for found in rules_for(path, language, text, with_deferred=with_deferred):
        source.rule_name, earlier = found.name, len(source.facts)
        found.read(source)
        if found.is_deferred and not all(_can_wait(fact) for _, fact in source.facts[earlier:]):
            raise ValueError(f"The rule {found.name} is deferred, but records more than requests and uses")
    return pack(dict.fromkeys(source.facts))


def _can_wait(fact: Fact) -> bool:
    if isinstance(fact, Consumption):
        return not any(key.startswith(("file:", "symbol:")) for key in fact.keys)
    return isinstance(fact, Request) or (
        isinstance(fact, Provision) and fact.key.startswith(("base:", "url:"))
    )
