"""Edits of JSONC and JSON5 text that keep its comments and layout.

`keys` is a path from the top: a string picks an object's member, a number an array's item (negative
from the end). What is added is strict JSON laid out like its neighbours, and removing it gives the old
text back. The exception is an empty `{}` or `[]` whose brackets were on adjacent lines: it closes up.
Broken text, or a path through the wrong kind of value, is a ValueError.
"""

import json
import re
from collections.abc import Sequence

from palace_core.jsonc.spans import BREAKS, COMMENT, ValueSpan, locate

Keys = Sequence[str | int]

_LINE_END = re.compile(rf"\r\n|[{BREAKS}]")
_SPACES = re.compile(r"[ \t]*")
_COMMENTS = re.compile(rf"(?>[ \t]*+(?:{COMMENT}))*+")
_ALL_COMMENTS = re.compile(rf"(?>\s*+(?:{COMMENT}))*+")
_ENDS_LINE = re.compile(rf"[ \t]*+(?=[{BREAKS}])")


def set_value(text: str, keys: Keys, value: object) -> str:
    """Return `text` with `value` set at `keys`. Missing parents are created; empty text counts as `{}`."""
    text, top = _with_top_value(text)
    trail = _follow(top, keys)
    found = len(trail) - 1
    if found == len(keys):
        return _replace(text, trail, value)
    for depth in range(len(keys) - 1, found - 1, -1):
        if isinstance(keys[depth], int):
            raise ValueError(f"{_name(keys[:depth])} has no item {keys[depth]}")
        if depth > found:
            value = {keys[depth]: value}
    if trail[-1].opener != "{":
        raise ValueError(f"{_name(keys[:found])} is not an object")
    return _insert(text, trail, _dump(keys[found]) + ": ", value)


def append_item(text: str, keys: Keys, value: object) -> str:
    """Return `text` with `value` appended to the array at `keys`, which is created if it is missing."""
    text, top = _with_top_value(text)
    trail = _follow(top, keys)
    if len(trail) <= len(keys):
        return set_value(text, keys, [value])
    if trail[-1].opener != "[":
        raise ValueError(f"{_name(keys)} is not an array")
    return _insert(text, trail, "", value)


def remove(text: str, keys: Keys) -> str:
    """Return `text` without the value at `keys`, if there is one. Comments around the value stay."""
    if not keys:
        raise ValueError("the top value cannot be removed")
    while (top := locate(text)) and len(trail := _follow(top, keys)) > len(keys):
        text = _delete(text, trail[-2], trail[-1])
        if isinstance(keys[-1], int):
            break  # only a key can be there twice
    return text


def is_empty(text: str, keys: Keys = ()) -> bool:
    """Whether the value at `keys` is an object or array with nothing inside, not even a comment."""
    text, top = _with_top_value(text)
    trail = _follow(top, keys)
    span = trail[-1]
    return len(trail) > len(keys) and bool(span.opener) and not text[span.start + 1 : span.end - 1].strip()


def _with_top_value(text: str) -> tuple[str, ValueSpan]:
    while (top := locate(text)) is None:
        newline = _newline(text)
        unfinished = text.strip("\ufeff") and text[-1] not in BREAKS
        text += (newline if unfinished else "") + "{}" + newline
    return text, top


def _follow(top: ValueSpan, keys: Keys) -> list[ValueSpan]:
    """Return the spans from `top` along `keys`, as far as they exist. Of repeated keys, the last wins."""
    trail = [top]
    for key in keys:
        children = trail[-1].children
        if isinstance(key, str):
            matches = [child for child in children if child.key == key]
        else:
            in_range = trail[-1].opener == "[" and -len(children) <= key < len(children)
            matches = [children[key]] if in_range else []
        if not matches:
            break
        trail.append(matches[-1])
    return trail


def _replace(text: str, trail: list[ValueSpan], value: object) -> str:
    old = trail[-1]
    was_one_line = old.children and not _LINE_END.search(text, old.start, old.end)
    if _has_own_line(text, trail) and not was_one_line:
        new = _block(text, trail[0], value, _indent(text, old.lead))
    else:
        new = _dump(value)
    return text[: old.start] + new + text[old.end :]


def _insert(text: str, trail: list[ValueSpan], label: str, value: object) -> str:
    parent = trail[-1]
    last = parent.children[-1] if parent.children else None
    outer = _indent(text, parent.start)
    indent, closing = outer + _step(text, trail[0]), ""
    if last:
        at = _skip(_COMMENTS, text, last.past_comma)
        if new_line := _starts_line(text, last.lead):
            indent = _indent(text, last.lead)
        new_line = new_line or _has_line_comment(text, last.past_comma, at)
    else:
        at = _skip(_ALL_COMMENTS, text, parent.start + 1)
        new_line = bool(_LINE_END.search(text, at, parent.end))
        if parent.end - parent.start == 2 and _has_own_line(text, trail):
            new_line, closing = True, _newline(text) + outer
    if new_line:
        at = _skip(_ENDS_LINE, text, at)
        entry = _newline(text) + indent + label + _block(text, trail[0], value, indent)
    else:
        entry = ("" if parent.end - parent.start == 2 else " ") + label + _dump(value)
    if not last:
        return text[:at] + entry + closing + text[at:]
    if last.comma is not None:
        return text[:at] + entry + "," + text[at:]
    return text[: last.end] + "," + text[last.end : at] + entry + text[at:]


def _delete(text: str, parent: ValueSpan, span: ValueSpan) -> str:
    place = parent.children.index(span)
    previous = parent.children[place - 1] if place else None
    is_last = span is parent.children[-1]
    head = text[: span.lead]
    tail = text[span.end :] if span.comma is None else text[span.end : span.comma] + text[span.comma + 1 :]
    ends_line = _ENDS_LINE.match(tail)
    if not _starts_line(text, span.lead):
        head, tail = (head.rstrip(" \t"), tail) if ends_line or is_last else (head, tail.lstrip(" \t"))
    elif ends_line or (
        tail.lstrip(" \t").startswith(("}", "]"))
        and not _has_line_comment(text, previous.past_comma if previous else parent.start + 1, span.lead)
    ):
        head = head.rstrip(" \t")
        head = head[:-2] if head.endswith("\r\n") else head[:-1]
        tail = tail.lstrip(" \t") if ends_line else tail
    else:
        tail = tail.lstrip(" \t")
    if previous and previous.comma is not None and span.comma is None:
        head = head[: previous.comma] + head[previous.comma + 1 :]
    if len(head) == parent.start + 1 and (gap := re.match(r"(?:\r\n|\r|\n)[ \t]*(?=[]}])", tail)):
        tail = tail[gap.end() :]
    return head + tail


def _dump(value: object, step: str | None = None) -> str:
    dumped = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=step)
    # UTF-8 cannot hold a lone surrogate, and JSON5 reads the two separators as line ends.
    return re.sub(r"[\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", dumped)


def _block(text: str, top: ValueSpan, value: object, indent: str) -> str:
    return _dump(value, _step(text, top)).replace("\n", _newline(text) + indent)


def _newline(text: str) -> str:
    match = re.search(r"\r\n|\r|\n", text)
    return match[0] if match else "\n"


def _step(text: str, top: ValueSpan) -> str:
    """Return the whitespace of one level of this text's indentation; two spaces by default."""
    if top.children and _starts_line(text, top.children[0].lead):
        return _indent(text, top.children[0].lead).removeprefix(_indent(text, top.start))
    return "  "


def _line_start(text: str, at: int) -> int:
    return max(text.rfind(character, 0, at) for character in BREAKS) + 1


def _indent(text: str, at: int) -> str:
    start = _line_start(text, at)
    return text[start : _skip(_SPACES, text, start)]


def _starts_line(text: str, at: int) -> bool:
    return _skip(_SPACES, text, _line_start(text, at)) == at


def _has_own_line(text: str, trail: list[ValueSpan]) -> bool:
    return len(trail) == 1 or _starts_line(text, trail[-1].lead)


def _has_line_comment(text: str, start: int, end: int) -> bool:
    return any(comment.startswith("//") for comment in re.findall(COMMENT, text[start:end]))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _name(keys: Keys) -> str:
    return ".".join(map(str, keys)) or "the top value"
