"""Turning bytes into text, and text into something that is safe to show."""

import codecs
import re
from collections.abc import Iterable

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNSAFE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def encoding_of(raw: bytes) -> str | None:
    """The encoding that a byte-order mark, or the zero bytes of unmarked UTF-16, give away."""
    for mark, encoding in _BOMS:
        if raw.startswith(mark):
            return encoding
    head = raw[:512]
    if len(head) >= 8 and b"\0" in head:
        for zeros, letters, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
            plain = head[letters::2].translate(None, b"\t\r\n")
            if not any(head[zeros::2]) and min(plain, default=0) >= 32:
                return encoding
    return None


def decode(raw: bytes) -> str:
    """Text as an editor would show it, with `\\n` line ends. Never fails."""
    if encoding := encoding_of(raw):
        text = raw.decode(encoding, "replace")
    else:
        try:
            text = raw.decode("utf-8")
        except UnicodeDecodeError:
            text = _decode_legacy(raw)
    if "\r" in text:
        # A lone CR is a line end only in a file that has no other kind.
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def _decode_legacy(raw: bytes) -> str:
    lossy = raw.decode("utf-8", "replace")
    broken = lossy.count("\ufffd")
    if len(lossy) - len(lossy.encode("ascii", "ignore")) > 2 * broken:
        return lossy  # UTF-8 with a few stray bytes
    try:
        return raw.decode("cp1252")
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them: only `\\n` ends one, unlike `str.splitlines`."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def printable(text: str) -> str:
    """`text` with each control character but tab and newline replaced by one visible stand-in."""
    return text if text.isprintable() else re.sub(_UNSAFE, _stand_in, text)


def one_line(text: str) -> str:
    """`printable`, for a name or a message that has to stay on its line."""
    return printable(text).replace("\n", "␊").replace("\t", " ")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 32 else "\ufffd"


def storable(text: str) -> str:
    """`text` without the lone surrogates that arguments and JSON can carry, and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shorten(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    """`1 file`, `1,204 files`, `2 matches`."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("ch", "s")) else "s")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """` Did you mean …?` for the end of an error message, or nothing when no choice is near."""
    import difflib

    near = difflib.get_close_matches(word, sorted(set(choices)), n=3)
    return f" Did you mean {' or '.join(near)}?" if near else ""
