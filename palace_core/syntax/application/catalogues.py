"""Reading the keys and labels of a catalogue of translations, in any of the usual formats."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENDING = r"\.(?:json5?|ya?ml|php|[jt]s|pot?|properties|ini|toml)$"
_FOLDER = r"(?:^|/)(?:_?locales?|i18n|l10n|intl|lang(?:uage)?s?|translations?|messages|dictionaries)/"
_LOCALE = r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?"
_SOURCE = r"en(?:[-_]US)?"

CATALOGUES = rf"{_FOLDER}.*{_ENDING}|\.pot?$|(?:^|/)messages\w*\.properties$"
SOURCE_CATALOGUES = (
    rf"{_FOLDER}(?:.*[/._])?{_SOURCE}(?:/.*)?{_ENDING}|(?:\.pot|(?:^|/)messages(?:_en)?\.properties)$"
    r"|(?:^|/)config/locales/(?:.*/)?[^/.]{4,}(?<![-_]..)\.yml$"
)

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|(?:"(?P<double>(?>[^"\\]|\\.)*+)"|'(?P<single>(?>[^'\\]|\\.)*+)'"""
    r"""|(?P<word>\w+))(?P<is_key>\s*(?::|=>))?|(?P<opens>[{\[])|(?P<closes>[}\]])"""
)
_YAML_LINE = re.compile(r"""( *+)(?:"([^"]++)"|'([^']++)'|([^\s#"'-].{0,300}?)):(?: ++(.*+)|$)""")
_PO_ENTRY = re.compile(r'(?m)^msgid ((?>".*"\n)++)(?:msgid_plural (?>".*"\n)++)?msgstr\S* ((?>".*"\n?)++)')
# The last part of a key that only chooses among the forms of one message.
_FORM = r"[._](?:zero|one|two|few|many|other|plural)$|\.(?:message|defaultMessage|value)$"


class Entry(NamedTuple):
    keys: tuple[str, ...]  # the names by which code may ask for it, the fullest first
    label: str
    line: int


def entries(path: str, text: str, *, only_source: bool = False) -> Iterator[Entry]:
    """Yield a catalogue's entries. `only_source` skips other languages, where one file has several."""
    is_yaml, is_gettext = path.endswith((".yml", ".yaml")), path.endswith((".po", ".pot"))
    is_flat = path.endswith((".properties", ".ini", ".toml"))
    read = _yaml if is_yaml else _gettext if is_gettext else _properties if is_flat else _nested
    # In `en/shop.json`, the keys are those of the namespace `shop`.
    inner = None if is_gettext else re.search(rf"{_FOLDER}(?:.*/)?{_LOCALE}/(.+)\.\w+$", path)
    for steps, label, line in read(text):
        if is_yaml and len(steps) > 1 and re.fullmatch(_LOCALE, steps[0]):
            if only_source and not re.fullmatch(_SOURCE, steps[0]):
                continue
            steps, inner = steps[1:], None
        key = ".".join(steps)
        names = [f"{inner[1]}.{key}"] if inner else []
        names += [] if inner and path.endswith(".php") else [key]
        yield Entry(tuple(dict.fromkeys([*(re.sub(_FORM, "", name) for name in names), *names])), label, line)


_Read = Iterator[tuple[list[str], str, int]]  # the keys that lead to a label, the label, and its line


def _unescaped(text: str) -> str:
    return re.sub(r"""\\(["'/\\])""", r"\1", text)


def _nested(text: str) -> _Read:
    """Yield the key path, text and line of each string in JSON, or in a script's JSON-like literals."""
    outer: list[str] = []
    key, line, counted = "", 1, 0
    for token in _TOKEN.finditer(text):
        string = token["double"] or token["single"]
        if token["is_key"]:
            key = _unescaped(string or token["word"] or "")
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            continue
        if token["opens"]:
            outer.append(key)
        elif token["closes"]:
            del outer[-1:]
        elif string and key:
            yield [*filter(None, outer[:20]), key], _unescaped(string), line
        key = ""


def _yaml(text: str) -> _Read:
    outer: list[tuple[int, str]] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if found := _YAML_LINE.match(line):
            outer = [step for step in outer if step[0] < len(found[1])]
            outer.append((len(found[1]), found[2] or found[3] or found[4]))
            label = (found[5] or "").strip()
            if label[:1] in ("|", ">"):
                label = "".join(lines[number : number + 1]).strip()
            if label and label[0] not in "&*#":
                label = label[1:-1].replace("''", "'") if label[0] in "\"'" else label
                yield [name for _, name in outer], _unescaped(label), number


def _properties(text: str) -> _Read:
    section: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if heading := re.fullmatch(r"\[([\w.-]+)\]\s*", line):
            section = [heading[1]]
        elif found := re.match(r"\s*([\w.-]+)\s*[=:](.+)", line):
            yield [*section, found[1]], found[2].strip().strip('"`'), number


def _gettext(text: str) -> _Read:
    line, counted = 1, 0
    for found in _PO_ENTRY.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        key, label = (_unescaped("".join(re.findall(r'"(.*)"', part))) for part in found.groups())
        if key:
            yield [key], label or key, line
