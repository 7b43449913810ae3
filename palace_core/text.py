"""Turning bytes into text, and text into something that is safe to show."""

import json
import re
from collections.abc import Iterable

_UNSAFE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def decode(raw: bytes) -> str:
    """Return a source file in any encoding as an editor would show it, with `\\n` line ends. Never fails."""
    return decode_with_encoding(raw)[0]


def decode_with_encoding(raw: bytes) -> tuple[str, str]:
    """Return the decoded text and the name of the guessed encoding, which is empty for valid Unicode."""
    import logging

    from bs4.dammit import UnicodeDammit  # takes 100 ms, so only when a source file is read

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of an empty file
    decoded = UnicodeDammit(raw, user_encodings=[json.detect_encoding(raw)])
    encoding = decoded.original_encoding or ""
    is_unicode = encoding.startswith("utf") and not decoded.contains_replacement_characters
    text = _with_newlines(decoded.unicode_markup or "")
    return text, encoding if text and not is_unicode else ""


def encoding_notice(encoding: str) -> str:
    """Return the words that follow a file's name, to say that its encoding had to be assumed."""
    return f"is not valid UTF-8, so it is read as {encoding}"


def decode_json(raw: bytes, errors: str = "replace") -> str:
    """Decode UTF-8, UTF-16 or UTF-32 bytes and normalise line ends. It is quicker than `decode`."""
    return _with_newlines(raw.decode(json.detect_encoding(raw), errors))


def lossless_encoding(raw: bytes) -> str:
    """Return the UTF encoding that decodes and encodes these bytes unchanged, byte order and BOM included."""
    encoding = json.detect_encoding(raw).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-le" if raw.startswith(b"\xff\xfe") else f"{encoding}-be"
    return encoding


def _with_newlines(text: str) -> str:
    # A lone CR is a line end only in a file that has no other kind.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Split text into lines at newlines only, as an editor numbers them, unlike `str.splitlines`."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def printable(text: str) -> str:
    """`text` with each control character but tab and newline replaced by one visible stand-in."""
    return text if text.isprintable() else re.sub(_UNSAFE, _stand_in, text)


def one_line(text: str) -> str:
    """Return `text` on one line, with newlines and control characters replaced by visible stand-ins."""
    return printable(text).replace("\n", "␊").replace("\t", " ")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 32 else "\ufffd"


def storable(text: str) -> str:
    """Return `text` with lone surrogates replaced, so that it can be encoded as UTF-8."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shorten(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def shorten_start(text: str, width: int) -> str:
    """The end of `text`, in at most `width` characters."""
    return text if len(text) <= width else "…" + text[1 - width :]


def plural(count: int, noun: str) -> str:
    """Return a count with its noun in the right number: `1 file`, `1,204 files`, `2 matches`."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("ch", "s")) else "s")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """` Did you mean …?` for the end of an error message, or nothing when no choice is near."""
    import difflib

    near = difflib.get_close_matches(word, sorted(set(choices)), n=3)
    return f" Did you mean {' or '.join(near)}?" if near else ""
