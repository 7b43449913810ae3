"""Rules for the keys of the source language's catalogues, and for the calls that show them."""

import re

from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.syntax.application.catalogues import SOURCE_CATALOGUES, entries
from palace_core.syntax.application.facts import Position
from palace_core.syntax.application.markup import MARKUP_PATHS
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source

_STRING = r"""(?:"((?>[^"\\\n]|\\.){1,500})"|'((?>[^'\\\n]|\\.){1,500})'|`([^`$\n]{1,500})`)"""
# Searching for the bracket, and then looking back for the name, is far quicker than the other way round.
_CALL = rf"\((?<=[tT_sceyghr]\()\s*{_STRING}(?!\s*[+.~]\s)"
_TRANSLATING = re.compile(
    rb"(?<![\w$])(?:\$?[tT][cs]?|\$?__?|[un]?gettext(?:_lazy)?|lazy_gettext|trans(?:_choice|late)?|getMessage"
    rb"|(?<=@)lang|(?<=late\.)instant|(?<=\bt\.)rich|Tr)$"
)
_IN_MARKUP = (
    rf"{_STRING}\s*\|\s*(?:trans|translate|transloco|t)\b|\{{%-?\s*trans(?:late)?\s+{_STRING}"
    rf"|\.Ts?\s+{_STRING}|#\{{([\w.-]+)[(}}]"
)
_BY_ATTRIBUTE = (
    rf"(?:\bi18nKey=|\bkeypath=|<FormattedMessage\s[^<>]{{0,300}}?\bid=|Message\(\{{\s*id:\s*){_STRING}"
)
_SCOPE = r"""(?:(?:use|get)Translations?\(\s*\[?|keyPrefix:\s*|namespace:\s*)["']([\w.-]+)["']"""


@rule(paths=SOURCE_CATALOGUES)
def catalogues(file: Source) -> None:
    """Record the translation keys that a catalogue defines, for the source language only."""
    for entry in entries(file.path, file.text, only_source=True):
        for key in entry.keys:
            file.provides(f"text:{key}", Position(entry.line))


def _shows(file: Source, key: str, at: Position, scopes: list[str]) -> None:
    """Record a use of a translation key, looked up in its own namespace (`shop:cart`) or in `scopes`."""
    key = re.sub(r"""\\(["'])""", r"\1", key)
    namespace, bare = re.split("::?", key, maxsplit=1) if re.fullmatch(r"[\w-]+::?\S+", key) else ("", key)
    scoped = [f"{scope}.{bare}" for scope in ([namespace] if namespace else scopes)]
    file.consumes([f"text:{name}" for name in dict.fromkeys([*scoped, key, bare])], at)


@rule(languages=f"{CODE_LANGUAGES} vue svelte", words=('("', "('", "(`", "(\n"), is_deferred=True)
def calls(file: Source) -> None:
    scopes = re.findall(_SCOPE, file.text)[:4] if "Translation" in file.text else []
    for key, at, match in file.find(_CALL):
        if _TRANSLATING.search(file.data, max(match.start() - 16, 0), match.start()) and key[0] != ".":
            _shows(file, key, at, scopes)


@rule(paths=MARKUP_PATHS + r"|\.(?:haml|slim)$", is_deferred=True)
def in_markup(file: Source) -> None:
    if file.language not in CODE_LANGUAGES.split():
        calls.read(file)
    for key, at, _ in (
        file.find(_IN_MARKUP, in_markup=True) if re.search(r"trans|\| ?t\b|\.Ts? |#\{", file.text) else ()
    ):
        _shows(file, key, at, [])


@rule(
    languages=f"{SCRIPTS} vue",
    words=("i18nKey", "keypath", "FormattedMessage", "formatMessage", "(labels.", "(messages."),
    is_deferred=True,
)
def descriptors(file: Source) -> None:
    """Record uses of translation keys given by an attribute or a constant, as in `t(messages.save)`."""
    for key, at, _ in file.find(_BY_ATTRIBUTE):
        _shows(file, key, at, [])
    for call in file.code.calls("t|formatMessage"):
        given = call.argument(0)
        if given and given.form == "member" and given.receiver:
            name = (given.resolved.option("id") or given).text
            file.consumes([f"text:{name}", f"message:{given.receiver.name}.{given.name}"], given)


@rule(languages=SCRIPTS, paths=r"(?i)(?:messages|labels)(?:/index)?\.[jt]sx?$", words=("export",))
def shared_messages(file: Source) -> None:
    for holder in file.code.root.inside("assignment"):
        listed = holder.value.argument(0) if holder.value and holder.value.form == "call" else holder.value
        for pair in listed.pairs if listed else ():
            if key := pair.value and (pair.value.option("id") or pair.value):
                file.provides(f"message:{holder.name}.{pair.name}", key)
                file.consumes(f"text:{key.text}", key)
