"""Reading JSON as people write it, and writing it as every tool can read it."""

import json
import os
import re
import stat
from pathlib import Path
from typing import Any

from palace_core.errors import ConfigError
from palace_core.text import decode_json, storable

MAX_BYTES = 1_000_000
MAX_DEPTH = 64
MAX_JSON5_CHARACTERS = 64_000  # json5 reads about 80 KB a second

_STRING = r'"(?>[^"\\\n]|\\.)*+"?'
_COMMENT = rf"""({_STRING}|'(?>[^'\\\n]|\\.)*+'?)|//[^\n]*|/\*(?s:.*?)(\*/|\Z)"""
_TRAILING_COMMA = rf"({_STRING})|,(?=\s*+[}}\]])"


def read(path: Path, label: str) -> dict[str, Any]:
    """Read a JSONC file and return its top-level object. `label` is the file's name in errors."""
    return parse(read_text(path, label), label)


def read_text(path: Path, label: str) -> str:
    """Return a file's text. Raises `ConfigError`, also if the file is in a legacy encoding."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise ConfigError(label, None, "is not a regular file")
        with open(path, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(label, None, f"cannot be read: {error.strerror}") from error
    if len(raw) > MAX_BYTES:
        raise ConfigError(label, None, f"is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return decode_json(raw, errors="strict")
    except UnicodeDecodeError as error:  # a guess could turn a guarded folder's name into another
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"is not valid {error.encoding.upper()} (byte 0x{error.object[error.start]:02X})"
        raise ConfigError(label, line, f"{cause}; save the file as UTF-8") from None


def parse(text: str, label: str) -> dict[str, Any]:
    """Parse JSON, JSONC or JSON5 text and return its top-level object. Blank text gives an empty object."""
    text = text.removeprefix("\ufeff")
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError:
            value = _parse_leniently(text, label)
    except RecursionError:
        raise _too_deep(label) from None
    except ValueError as error:  # a number with thousands of digits
        raise ConfigError(label, None, str(error).partition(";")[0]) from None
    if not isinstance(value, dict):
        raise ConfigError(label, 1, "must hold one object, in { and }")
    if text.count("{") + text.count("[") <= MAX_DEPTH and "\\u" not in text:
        return value
    return dict(_checked(value, label, 1))


def _parse_leniently(text: str, label: str) -> Any:
    if marker := re.search(r"^(<{7}|>{7}) ", text, re.MULTILINE):
        line = text.count("\n", 0, marker.start()) + 1
        raise ConfigError(label, line, "holds merge-conflict markers; resolve the conflict")
    # Blanking keeps every position, so that errors name the right line.
    plain = re.sub(_COMMENT, _blank_comment, text)
    plain = re.sub(_TRAILING_COMMA, lambda match: match[1] or " ", plain)
    if not plain.strip():
        return {}
    try:
        return json.loads(plain, strict=False)
    except json.JSONDecodeError as error:
        problem = ConfigError(label, error.lineno, _explain(error))
    if len(text) > MAX_JSON5_CHARACTERS:
        raise problem

    import json5

    # JSON5 drops the backslash of an unknown escape, which would quietly turn src\auth into srcauth.
    try:
        return json5.loads(re.sub(r"""(\\["'\\/bfnrtu\n])|\\""", lambda match: match[1] or "\\\\", text))
    except ValueError as error:
        found = re.match(r"<string>:(\d+) (.*)", str(error))
        if found and int(found[1]) > (problem.line or 0):
            raise ConfigError(label, int(found[1]), found[2][0].lower() + found[2][1:]) from None
        raise problem from None


def _blank_comment(match: re.Match[str]) -> str:
    unclosed = match[2] == ""
    return match[0] if match[1] or unclosed else re.sub(r"[^\n]", " ", match[0])


def _explain(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if not found:
        return "ends too early; a closing bracket or quote is missing"
    if found in "“”‘’":
        return f"has a curly quote at column {error.colno}; use a straight one"
    cause = error.msg.removesuffix(" at").replace(" delimiter", "")
    return f"{cause[0].lower()}{cause[1:]} at column {error.colno}"


def _checked(value: Any, label: str, depth: int) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise _too_deep(label)
    if isinstance(value, dict):
        return {storable(key): _checked(item, label, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked(item, label, depth + 1) for item in value]
    return value


def _too_deep(label: str) -> ConfigError:
    return ConfigError(label, None, f"is nested too deeply; the limit is {MAX_DEPTH} levels")


def dumps(value: object) -> bytes:
    """Return a value as strict, indented JSON in UTF-8, for a file that is reviewed in git."""
    return (storable(json.dumps(value, indent=2, ensure_ascii=False)) + "\n").encode()
