"""The kinds of minor change, and the rules about messages that all languages share."""

import re
from typing import NamedTuple

ANNOTATIONS = "type annotations"
LOCALS = "local names"
MESSAGES = "message text"
VISIBILITY = "visibility"
KINDS = (ANNOTATIONS, LOCALS, MESSAGES, VISIBILITY)

_LEVEL = r"trace|debug|info|information|notice|warn|warning|error|exception|critical|fatal|panic|severe|fine"
_TAKES_A_MESSAGE = re.compile(
    rf"(?:.*[\W_])?(?i:log|logger|logging|slog|console|tracing)(?:\(\))?\??(?:\.|->|::)"
    rf"(?i:(?:log)?(?:{_LEVEL}|log|print)(?:f|ln|!)?)"
    rf"|.*[a-z]Log(?:ger)?\.(?i:{_LEVEL})f?"
    r"|(?:new )?[\w.\\]*(?:Error|Exception|Warning)"
    r"|errors\.New|[\w.]+\.(?:Errorf|Fatalf?)|warnings\.warn|panic!?|unreachable!|bail!|fatalError"
).fullmatch
_PLACEHOLDERS = re.compile(
    r"%(?:\(\w+\)|\[\d+\]|\d+\$)?[-+#0-9.*]*[a-zA-Z%]?|\{[^{}\"'\\]*\}|[{}]|\$\w+|(?<!\w):\w+"
).findall
_SENTENCE = re.compile(r"[^\W\d_].* | .*[^\W\d_]").search


class Surroundings(NamedTuple):
    """Where the changed code stands today."""

    path: str
    file: str
    snippet: str

    def is_only_a_message(self, text: str) -> bool:
        """Whether a string is a sentence for people, which no other code in the file repeats."""
        elsewhere = self.file.count(text) > self.snippet.count(text)
        return bool(_SENTENCE(text)) and not elsewhere


def takes_a_message(callee: str) -> bool:
    """Whether a callee is a logger's method or makes an error. `print` does not count."""
    return bool(_TAKES_A_MESSAGE(" ".join(callee.split())))


def placeholders(message: str) -> str:
    """Return the format placeholders of a message, such as `%s`, joined together."""
    return "".join(_PLACEHOLDERS(message))


def is_named_in(name: str, text: str) -> bool:
    """Whether a template or a query may refer to a variable, as in `{name}`, `$name` or `@name`."""
    return re.search(rf"[{{$@]{re.escape(name)}\b", text) is not None
