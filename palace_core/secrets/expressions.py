"""Secrets that stand deeper in an expression or a sentence than the value right after their name.

Examples are `password = prod ? "…" : "…"`, `user, password = "…", "…"` and "the password is …". Such a place
holds much that is no secret, so a text mostly has to look like a password as well.
"""

import re
from collections.abc import Callable, Iterator
from string import ascii_letters, digits

from palace_core.secrets.file_kinds import FileKind
from palace_core.secrets.values import Span

Candidate = tuple[Span, bool]
"""A string near a secret's name, and whether it is surely the name's own value."""
Judge = Callable[[str, str], bool]
"""Says whether a name's own value is a secret."""

_IN_A_NAME = ascii_letters + digits + "_"
# The patterns for names, and for what follows them, are matched in lower case.
_NAMES = ("passw(?:or)?d", "passphrase", "secret", "pwd")
_LINK = (
    r"""["']?\]?(?:[ \t]*+(?::=|=>|->|[:=](?![=:]))| (?:to|by lazy) )"""
    r"""|["'], ?(?=["'][^"'\n]++["'][,)])"""  # as in `Map.of("password", "…")`
)
_TOKEN = r""""((?>[^"\\\n]|\\.)*+)"|'((?>[^'\\\n]|\\.)*+)'|`([^`\n]*+)`|\{[ \t\r]*+\n|[()\[\]{},;\n]"""
_FALLBACK = r"(?i)(?:\|\||\?:?|\*/|\bor|\bdefault ?[:=]|env(?:iron\.get)?\([^(),]++,|\.String\()\s*+\Z"
_NO_PASSWORD = (
    r"(?i:pass|secret|token|key|^(?:utf|sha|md|base|aes|pbkdf|argon|[ehpr]s\d{3}|latin|iso|oauth|pkcs|x509))"
    r"|^[A-Z0-9_]++$|^[a-z0-9]++(?>[_.:-][a-z0-9]++)++$|^\w++(?>\.\w++){2,}+$|^[\d.]++[a-z]{1,4}$"
    r"|^[#.$%@]|[\s/\\<>{}\[\]()=,]"
)
_SEVERAL_NAMES = (
    r"[ \t]*+(?:(?:var|let|const|local|my|val) )?[(\[]?([$\w.]++(?>, ?[$\w.]++)++)[)\]]? ?:?= ?[(\[]?"
)
_CONNECTION = (
    r"""(?m)(?:["';]|^[\w.]++[=:] ?)(?:server|data source|host|user(?: id|name)?|uid|database) ?="""
    r"""(?>[^;"'\n]*+;)+? ?(?:password|pwd) ?= ?(?![$%{<#@"'\[]|\\"|&quot;)([^;"'\s]++)(?=[;"']|[\r\n]|$)"""
)
# A connection string's value may be in braces, in which `}}` stands for `}`, or in escaped quotes.
_ENCLOSED = (
    r""" ?= ?(?:\{(?P<braces>(?!\{)(?>[^}\n]|\}\})++)\}|\{\{(?P<doubled>[^{}\s]++)\}\}"""
    r"""|(?P<quote>\\"|""|&quot;)(?P<quoted>[^"\n]+?)(?P=quote))(?=[;"'`<]|\s*?$)"""
)
_PARAMETER = r"(?i:\b(?:server|data source|host|user(?: id|name)?|uid|database|catalog|port|dsn)) ?="
_OTHER_PARAMETER = rf"(?:{_PARAMETER}|(?i:driver|provider) ?=).*; ?\Z"
# The string is interpolated, or is a template whose other values are placeholders.
_FILLS_BRACES = rf"""(?:\b[fF][rR]?|\brf|\$@?)["']|format!?\(["']|{_PARAMETER}\{{\w*\}}"""
_PLACEHOLDER = r"(?i)^(?:\d{1,2}|[a-z]{1,3}|[a-z_. -]*(?:pass|pw|secret)[a-z_. -]*|[a-z_]++[.(\[][a-z_].*)$"
_FIRST_ARGUMENT = r"\w\([&$]?[\w.>-]*+\Z"
_SENTENCE = (
    r"""(?: for(?: [\w.-]++){1,3}?)? (?:is|was|to)(?: now| still)?:? ["'`]?([^\s"'`]+?)["'`.,;)]*+(?!\S)"""
)
_LONGEST = 300  # characters of an expression


def embedded_secrets(
    text: str, lower: str, words: tuple[str, ...], kind: FileKind, is_secret: Judge
) -> Iterator[Span]:
    """Yield the spans of secrets inside SQL, connection strings, sentences and expressions.

    Only the names that start with one of `words` are looked for.
    """
    if "identified by" in lower:
        yield from (found.span(1) for found in re.finditer(r"identified by '(?![$%{<?])([^'\n]++)'", lower))
    for pattern in (name for name in _NAMES if name.startswith(words)):
        for found in re.finditer(rf"{pattern}(\w{{0,30}}+)", lower):
            lead = text[max(0, found.start() - _LONGEST) : found.start()].rpartition("\n")[2]
            line_start, end = found.start() - len(lead), found.end()
            if ";" in lead[-2:]:
                connections = re.compile(_CONNECTION).finditer(lower, line_start, end + _LONGEST)
                yield from (connection.span(1) for connection in connections)
            yield from _enclosed(text, lead, end)
            if pattern == "pwd":  # which is more often the working directory
                continue
            # A longer name, such as `password_field`, may be only about a secret.
            name = "" if found[1] else lead[len(lead.rstrip(_IN_A_NAME)) :] + text[found.start() : end]
            candidates = [*_said(text, lower, end, kind)]
            if kind != "prose":
                candidates += [*_assigned(text, lower, end), *_paired(text, line_start, end)]
                candidates += _passed(text, lead, end) if name else ()
            for span, is_own in candidates:
                value = text[slice(*span)]
                if _looks_like_password(value) or (name and is_own and is_secret(name, value)):
                    yield span


def _enclosed(text: str, lead: str, name_end: int) -> Iterator[Span]:
    """Yield a connection string's value in braces or escaped quotes. `lead` is the line before the name."""
    found = re.compile(_ENCLOSED, re.MULTILINE).match(text, name_end, name_end + _LONGEST)
    if not found or not found.lastgroup:
        return
    is_first = lead.endswith(('"', "'")) and text.startswith(";", found.end())
    if not is_first and not re.search(_OTHER_PARAMETER, lead):
        return
    value = found[found.lastgroup]
    if re.search(_FILLS_BRACES, lead):
        is_literal = bool(re.search("[@;#^&]", value)) if found["braces"] else not value.startswith("{")
    else:
        is_literal = not found["doubled"] and not re.search(_PLACEHOLDER, value)
    if is_literal and not re.match(r"""\s*+["']?\s*+\+|[$#%]\{|\$\(|%s$""", value):
        yield found.span(found.lastgroup)


def _passed(text: str, lead: str, name_end: int) -> Iterator[Candidate]:
    """Yield each string among the other arguments of a call whose first argument is the name."""
    if text.startswith(",", name_end) and re.search(_FIRST_ARGUMENT, lead):
        literals = _literals(text, name_end, ";")
        yield from ((span, False) for span in literals if "%" not in text[slice(*span)])  # which is a format


def _said(text: str, lower: str, name_end: int, kind: FileKind) -> Iterator[Candidate]:
    """Yield the word that a sentence gives for the name, as in "the password is …"."""
    if said := re.compile(_SENTENCE).match(lower, name_end, name_end + _LONGEST):
        yield said.span(1), kind == "prose" and text[said.start(1) - 1] in "\"'"


def _assigned(text: str, lower: str, name_end: int) -> Iterator[Candidate]:
    """Yield each string in the expression that is assigned to the name."""
    if link := re.compile(_LINK).match(lower, name_end):
        for span in _literals(text, link.end(), ",;"):
            yield span, bool(re.compile(_FALLBACK).search(text, link.end(), span[0] - 1))


def _paired(text: str, line_start: int, name_end: int) -> Iterator[Candidate]:
    """Yield the string that a name gets in a multiple assignment, such as `user, password = "a", "b"`."""
    names = re.compile(_SEVERAL_NAMES).match(text, line_start, name_end + _LONGEST)
    if names and name_end <= names.end(1):
        literals = list(_literals(text, names.end(), ";"))
        if len(literals) == names[1].count(",") + 1 and literals[0][0] == names.end() + 1:
            yield literals[text.count(",", line_start, name_end)], True


def _looks_like_password(value: str) -> bool:
    """Whether a text mixes letters and digits, and is no algorithm, variable, path or other name."""
    is_mixed = re.search(r"[0-9]", value) and re.search(r"[A-Za-z]", value)
    return len(value) >= 6 and value.isascii() and bool(is_mixed) and not re.search(_NO_PASSWORD, value)


def _literals(text: str, start: int, separators: str) -> Iterator[Span]:
    """Yield the text of each string in the expression at `start`, up to its end or a block of code."""
    depth = 0
    for token in re.compile(_TOKEN).finditer(text, start, start + _LONGEST):
        if token.lastindex:
            if not re.search(r"\w\[$", text[token.start() - 2 : token.start()]):  # which looks a value up
                yield token.span(token.lastindex)
        elif token[0] in "([{":
            depth += 1
        elif token[0].startswith("{") or (depth == 0 and token[0] in f")]}}\n{separators}"):
            return
        elif token[0] in ")]}":
            depth -= 1
