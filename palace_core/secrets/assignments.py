"""Finding the values that are assigned to a secret's name, and telling them from labels and references."""

import re
from collections.abc import Iterator

from palace_core.secrets import values
from palace_core.secrets.expressions import embedded_secrets
from palace_core.secrets.file_kinds import FileKind, kind_of
from palace_core.secrets.values import MASK, Role, Span, Value

# The patterns for names, and for what follows them, are matched in lower case.
_KEY_KINDS = "api access private auth signing encryption license master account app client hmac jwt".split()  # noqa: SIM905
_NAME_ENDS = (  # each starts with a literal, which makes it quick to search for
    "pass(?:word|wd|phrase)?",
    "pwd",
    "secret(?:_?key(?:_base)?)?",
    "token",
    "credential",
    f"key(?:{'|'.join(f'(?<={kind}key)|(?<={kind}.key)' for kind in (*_KEY_KINDS, 'secret'))})",
)
_NAME_WORDS = tuple(ending.partition("(")[0] for ending in _NAME_ENDS)
_SUFFIX = r"(?:s|_?\d|_?(?:prod|production|staging|dev|test|live|old|new|value|plain|b64|base64))?"
_CHOSEN_NAME = r"(?:password|passwd|passphrase|secret|secret.?key(?:.?base)?|[_.-]p(?:ass|wd))"
_SHORT_NAME = r"(?:^(?i:pass|pwd)|[a-z]P(?:ass|wd)|(?:PG|DB)P(?:ASS|WD))$"
_ISSUED_NAME = rf"(?:token|credential|(?:{'|'.join(_KEY_KINDS)}).?key){_SUFFIX}$"
# Unlike a bare `token`, these nearly always name a credential.
_CREDENTIAL_NAME = (
    r"(?:(?:api|access|auth|bearer|bot|oauth|private|refresh|secret|service|session).?token"
    r"|(?:api|access|auth|signing|encryption|license|master|hmac|jwt).?key)$"
)
_IN_A_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

_CLOSED = r"""(?:["']\]?)?"""
_TYPE = (  # as in `: &'static str`; after a name in C, C# or Lua; in Go, Basic or SQL
    r"[?!]?[ \t]*+:(?>[\w.&*'?|: ]|<[^=\n]{1,40}>|\[[^\n]{0,80}\](?= ?=)|\[[^=\n]{0,40}\]){1,60}+"
    r"|(?> ?\[[\w +*-]{0,30}\])++| \{ ?get;[\w ;]{0,30}\}| <const>"
    r"|[ \t]++(?:as |constant )?(?:\*?(?:\w+\.)?string|\[\]byte|text|n?varchar2?(?:\(\w+\))?)"
)
_NEXT_ARGUMENT = r"(?:\[[^\]\n]{0,20}\])?,\s{0,40}+"
_SIZE_ARGUMENT = r"(?:(?>sizeof ?[\w.>()*-]++|_countof[\w.>()-]++|\w++)(?: ?- ?1)?,\s{0,40}+)?"
_IN_A_CALL = r"\(\s*+(?:\([\w *]++\) ?)?[&*$]?[\w.:>\[\]-]++$"
# The ways in which a name is tied to its value. Each is tried, and ends where the value starts.
_LINKS = {
    "operator": rf"{_CLOSED}(?:: ?str(?:ing)? ?(?==))?[ \t]*+(?::=|=>|:-|\?=|[:=](?![=:])|\r?\n *+value:)",
    "declaration": rf"(?:{_TYPE})\s{{0,40}}+:?=(?![=>])",
    "rare operator": rf"{_CLOSED}[ \t]*+(?:\?\?=|\|\|=|[+.]=|<-|\n\s{{0,40}}+=)",
    "fallback": r"""(?:["'][\])])?\s{1,40}+(?:\|\||\?\?|\?:|or)(?=\s)""",
    "field": r"""["']?,?\s{1,40}+["']?value["']? ?[:=]|" \{[^{}]{0,200}?\sdefault[ \t]*+=""",
    "argument": r"""["'], ?(?:default ?[:=] ?)?(?=["']|%q)""",
    "first argument": _NEXT_ARGUMENT + _SIZE_ARGUMENT,  # as in `strcpy(password, "…")`
    "printed": _NEXT_ARGUMENT + _SIZE_ARGUMENT + r"""(?:"%s", ?|(?![^,\n]*%))""",
    "method": r"""(?:\.|->)(?:assign|append|equals)\(""",
    "call": r"""[({](?=["'])""",
    "space": r"""[ \t]++(?=@?["'])""",
    "word": r" (?=[^\s=-][^\s=]{0,200}+(?: -| \\|\r?\n|\Z))",
    "element": r""">|["']>(?:\s{0,40}+<value>)?|</key>\s{0,40}+<string>""",
}
_ANY_LINK = "|".join(_LINKS.values())
# For the links that can mean much else, how the line has to read up to the end of the name.
_CONTEXTS = {
    "argument": r"""(?:define|env|environ\.get|fetch|set|put|property|default)\(["'][\w.-]++$""",
    "first argument": rf"(?:cpy|cat|cmp|copy|equals?|\bset|\bput|setproperty|setenv)(?:_[sp])?{_IN_A_CALL}",
    "printed": rf"(?<![.\w])_?s[nw]?printf(?:_s)?{_IN_A_CALL}",
    "call": r"(?:\b(?:set|with)\w++|\.(?:password|secret)|string \w++)$",
    "space": r"(?:^\s*+|#\s?define |\(def |\bset\(|[@:]|\b(?:user|role|login) \S++ (?:\w++ )*?)[\w-]++$",
    "word": r"(?:^(?:env|arg) \w++|\s--[\w-]++)$",
    "element": r"""<(?:key>|\w++ (?:name|key)=["'])?[\w.-]++$""",
}
_REFERENCE = r"[$#%]\{|\$\(|\{[{%]|%(?:\(\w+\))?s\b|://|^[.~]*/\w+/|^(?:\$\w+|%\w+%|<.*>|\{.*\}|\*[\w-]+)$"
_TRIVIAL = r"(?i)^(?:\W*|\d{1,3}|true|false|null|none|nil|yes|no|on|off|string)$"
_TOKEN_CHARACTERS = r"(?a)[\w+/=:!@#$*-]{6,}"
_NAME_OR_LABEL = r"(?i:key|token|auth|api)|^[A-Z][a-z]++$|^[A-Za-z][a-z]++(?>[A-Z][a-z]++)++$|[_:/-]"
# Colours, numbers, types and standards, such as `uint128` and `sha256`.
_NUMBERED_NAME = r"(?i)^(?:#|0x|u?int|[fiu]\d+$|float|sha|aes|iso|rfc|[ehpr]s\d{3}$|x509)"
_LONGEST_LEAD = 200


def assigned_secrets(text: str, path: str) -> Iterator[Span]:
    """Yield the span of each secret that is assigned in `text`, in no order. Spans may overlap."""
    kind = kind_of(path)
    lower = text.encode("ascii", "replace").lower().decode()  # unlike `text.lower()`, this keeps the offsets
    words = tuple(word for word in _NAME_WORDS if word in lower)
    spans = [*_named_secrets(text, lower, words, kind)]
    spans += embedded_secrets(text, lower, words, kind, _is_own_secret)
    if kind == "environment":
        starts = {start for start, _ in spans}
        spans += [span for span in values.environment_values(text) if span[0] not in starts]
    # Masking around an earlier mask would swallow it, and with it the hash by which a change is noticed.
    return (span for span in spans if MASK not in text[slice(*span)])


def _named_secrets(text: str, lower: str, words: tuple[str, ...], kind: FileKind) -> Iterator[Span]:
    """Yield the spans of the values that follow a secret's name. The text has only these `_NAME_WORDS`."""
    for ending in _NAME_ENDS:
        if not ending.startswith(words):
            continue
        reached = 0
        for found in re.finditer(f"{ending}{_SUFFIX}(?![a-z0-9_])", lower):
            if found.end() < reached or not re.compile(_ANY_LINK).match(lower, found.end()):
                continue
            line = text[max(0, found.start() - _LONGEST_LEAD) : found.end()].rpartition("\n")[2]
            lead = line.rstrip(_IN_A_NAME)
            name = line[len(lead) :]
            for link, pattern in _LINKS.items():
                linked = re.compile(pattern).match(lower, found.end())
                if not linked or not re.search(_CONTEXTS.get(link, ""), line.lower()):
                    continue
                value = _linked_value(text, link, linked, lead, kind)
                if not value or not value.pieces:
                    continue
                if value.pieces[-1][1] - found.end() > 200:  # or names inside it would take quadratic time
                    reached = value.pieces[-1][1]
                yield from _secret_pieces(text, name, value)


def _linked_value(text: str, link: str, linked: re.Match[str], lead: str, kind: FileKind) -> Value | None:
    """Return the value that is given to a secret-like name, or None. `lead` is the line before the name."""
    start, operator = linked.end(), linked[0]
    open_quotes = [quote for quote in "\"'`" if (lead + operator).count(quote) % 2]
    following = text[start : start + 80].lstrip(" \t")
    if link == "element":
        value = values.element_at(text, start)
        is_setting = kind == "settings" and operator[0] in "<>"  # a `<string name=…>` is often a label
    elif link == "word":
        value, is_setting = values.parameter_at(text, start), False
    elif link == "operator":
        value, is_setting = _value_after_operator(text, linked, lead, open_quotes, kind), True
    elif following[:1] in open_quotes:  # the quote ends the string that the name is in
        return None
    else:
        value, is_setting = values.literals_at(text, start), link not in ("argument", "fallback")
    if value and not is_setting:
        return value._replace(role="nearby")
    if value and value.role == "paired" and kind == "code" and operator.endswith("=") and link != "field":
        return value._replace(role="assigned")
    return value


def _value_after_operator(
    text: str, linked: re.Match[str], lead: str, open_quotes: list[str], kind: FileKind
) -> Value | None:
    """Return the value after `=`, `:` and the like, which may stand inside a string or open a block."""
    start, operator = linked.end(), linked[0]
    following = text[start : start + 80].lstrip(" \t")
    if operator.endswith(":") and following.startswith(("\r", "\n", "#")) and kind != "settings":
        is_key = re.fullmatch(r"""[\s{,]*+["']?""", lead)
        if not is_key or not re.match(r"""\s*+(["'])(?!\1)""", following):
            return None
    if following.startswith("`") and "`" in open_quotes:
        return None
    if operator == "=" and (kind == "prose" or (kind == "code" and open_quotes)):
        is_parameter = re.search(r"[;?&]$|; $|\w=\S++ $", lead) or re.match(r"""[^\s;"']++;""", following)
        parameter = values.parameter_at(text, start)
        if parameter and kind == "code":
            return parameter if is_parameter else parameter._replace(role="nearby")
        if parameter and is_parameter and (word := values.value_at(text, start, kind)):
            return word._replace(role="assigned")
    return values.value_at(text, start, kind)


def _secret_pieces(text: str, name: str, value: Value) -> list[Span]:
    """Return the spans of a value's pieces, other than references, if the whole or any piece is secret."""
    pieces = {span: text[slice(*span)] for span in value.pieces}
    pieces = {span: piece for span, piece in pieces.items() if not re.search(_REFERENCE, piece)}
    candidates = {*pieces.values(), "".join(pieces.values())}
    if (
        MASK in candidates
        or any(_is_secret(name, candidate, value.role) for candidate in candidates)
        or all(_is_short_token(name.lower(), piece, value.role) for piece in pieces.values())
    ):
        return [span for span, piece in pieces.items() if not piece.startswith("-----")]  # a key's markers
    return []


def _is_own_secret(name: str, value: str) -> bool:
    return not re.search(_REFERENCE, value) and _is_secret(name, value, "paired")


def _is_short_token(name: str, value: str, role: Role) -> bool:
    """Whether a value is a token or an API key, although it is too short or too plain for `_is_secret`."""
    if not re.fullmatch(_TOKEN_CHARACTERS, value) or not re.search(_ISSUED_NAME, name):
        return False
    if value.lower() in name or re.search(_TRIVIAL, value):
        return False
    if not re.search(_CREDENTIAL_NAME, name):  # most values of a `token` are a parser's, or an example's
        return len(re.findall("[0-9]", value)) >= 3 and not re.search(_NUMBERED_NAME, value)
    return bool(re.search("[0-9]", value)) or (role != "nearby" and not re.search(_NAME_OR_LABEL, value))


def _is_secret(name: str, value: str, role: Role) -> bool:
    """Whether a value is a credential, rather than a label, a field's name or a reference to a credential."""
    if re.search(_TRIVIAL, value):
        return False
    looks_random = " " not in value and bool(re.search(r"[0-9]", value) and re.search(r"[A-Za-z]", value))
    if not re.search(f"{_CHOSEN_NAME}$", name.lower()):
        if re.search(_SHORT_NAME, name) or re.search(f"{_CHOSEN_NAME}{_SUFFIX}$", name.lower()):
            return looks_random and len(value) >= 6
        return looks_random and len(value) >= 16 and bool(re.search(_ISSUED_NAME, name.lower()))
    if looks_random:
        return True
    # What is left may be a field's name, as in `PASSWORD = "password"`, or a label, as in "Wrong password".
    if re.sub(r"[\W_]", "", value.lower()) in re.sub(r"[\W_]", "", name.lower()):
        return False
    if name.isupper():
        return True
    if role == "nearby":
        return name.rpartition(".")[2].isupper()
    if role == "assigned" and not re.search(r"(?i:password|secret)|^[A-Z][a-z]*+[ :]", value):
        return True
    is_label = not value.isascii() or re.match(r"[A-Z][a-z]*(?:[ :.-]|$)", value)
    return not is_label and (" " not in value or bool(re.fullmatch(r"[a-z0-9_.-]+", name)))
