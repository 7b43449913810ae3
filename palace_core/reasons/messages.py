"""What a commit's message explains, and whether that is about some given lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.git.log import Logged
from palace_core.reasons.wording import excerpt, gives_cause, names_symptom, telling_terms, word_count
from palace_core.workspace.roles import roles_of

FIX, REVERT = "fix", "revert"

_FOCUSED = 2  # source files; all that such a commit wrote is taken to be for its stated reason
_MODERATE = 8
_SWEEPING = 30

_PREFIX = re.compile(r"^\W*(?:(?:\[[^\]]*\]|[\w/.-]+(?:\([^)]*\))?!?:)\s*){0,2}")
_ROUTINE = re.compile(
    r"^\W*(?:merge (?:branch|pull|remote|tag|commit|\S+ into)|(?:style|docs?|i18n|l10n|release)(?:\(.*\))?!?:"
    r"|\w+\((?:deps|release|lint|i18n|l10n)[\w-]*\)|(?:\w+(?:\(.*\))?: )?(?:initial commit|release v?\d"
    r"|v?\d+\.\d+"
    r"|(?:bump|update|upgrade) .*(?:\bto v?\d+\.\d|dependenc|translations?\b)|bump (?:the )?version"
    r"|(?:re)?format(?:ting)?\b(?: code| with| all|$)|wip\b))"
    r"|\b(?:typos?|spelling|lint(?:s|er|ers|ing)?|gofmt|prettier|eslint|rubocop|flake8|clippy|mypy|phpstan"
    r"|(?:code|review) (?:style|comments?|feedback|findings)|merge conflicts?)\b",
    re.IGNORECASE,
)
_FIXES = re.compile(
    r"^\W*(?:\[[^\]]*\]\s*)?(?:[\w/.-]+(?:\([^)]*\))?:\s*)?(?:(?:bug|hot)[- ]?)?(?:fix|fixe[sd]|fixing|bug"
    r"|security"
    r"|prevent\w*|avoid\w*|guard|work ?around|correct(?:ed)?|resolved?|stop|don't|do not|never)\b"
    r"|\b(?:to fix|fix(?:es|ed)?:? (?:#|https?:|gh-)|regression|cve-\d)",
    re.IGNORECASE,
)
_REVERTS = re.compile(
    r"^\W*(?:\w+(?:\(.*\))?: )?(?:partially )?(?:revert|roll(?:ed)? ?back|undo)", re.IGNORECASE
)
_CONDITION = re.compile(r"\b(?:when|whenever|if|after|before|while|during|unless|without|until)\b \S", re.I)
_NOT_PROSE = re.compile(
    r"^\s*(?:[A-Za-z]+(?:-[A-Za-z]+)+:\s|(?:refs?|see|closes?|fixes|resolves|related|tests?"
    r"|tested):?\s+\S+\s*$"
    r"|\W*generated (?:with|by)\b|\(cherry picked|this reverts commit|#+ |[-=_*]{3,}\s*$|[-*] \[[ xX]\]|[$>"
    r"|] )",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
# A passage that starts so lists what was done, which the code shows.
_EDITS = re.compile(
    r"(?:(?:this|the) (?:commit|change|patch|pr|pull request|fix) |also,? |now |we |i )*"
    r"(?:add|adjust|allow|appl|bump|chang|clean|consolidat|convert|creat|delet|disabl|display|document|drop"
    r"|enabl"
    r"|enhanc|expos|extend|extract|fix|handl|implement|improv|includ|introduc|mad|mak|merg|migrat|modif|mov"
    r"|pass"
    r"|refactor|remov|renam|replac|restor|rewr[io]t|set|show|simplif|split|support|switch|test|tweak|unif"
    r"|updat"
    r"|upgrad|us|verif|wir|wrap)(?:e|s|es|ed|ing|y|ies|ied|ped)?\b",
    re.IGNORECASE,
)


class Explanation(NamedTuple):
    """A message's subject, with the passage of its body that says the most about some lines."""

    text: str
    mark: str
    score: float


class Message:
    """A commit's message, as passages that each have a strength: 0 repeats the diff, 2 gives a cause."""

    def __init__(self, logged: Logged) -> None:
        self.logged = logged
        self.subject = logged.commit.subject
        self.mark = REVERT if _REVERTS.match(self.subject) else FIX if _FIXES.search(self.subject) else ""
        self.passages: list[tuple[str, int]] = []
        self.subject_strength = 0
        self.is_squashed = len(re.findall(r"(?m)^\* \S.*\n\r?\n", logged.body)) > 1
        if len(logged.parents) > 1 or (_ROUTINE.search(self.subject) and self.mark != REVERT):
            return
        self.subject_strength = _subject_strength(self.subject, self.mark)
        passages = ((text, _strength(text)) for text in _passages(logged.body) if text != self.subject)
        self.passages = [(text, strength) for text, strength in passages if strength]
        if not self.mark and any(map(_tells_of_a_fault, self.passages)) and not self.is_squashed:
            self.mark = FIX

    @property
    def explains(self) -> bool:
        return bool(self.subject_strength or self.passages)

    def about(self, code: set[str], name: set[str], wanted: set[str]) -> Explanation | None:
        """Returns what this says about lines that it wrote, given their terms and those of their symbol.

        The more files a commit changed, the more words it must share with the lines.
        """
        files = sum(not roles_of(path) for path in self.logged.paths)
        needed = 0 if files <= _FOCUSED else 1 if files <= _MODERATE else 3 if files <= _SWEEPING else 4
        in_subject = telling_terms(_PREFIX.sub("", self.subject))
        is_one_topic = len(self.passages) <= 3 and not self.is_squashed
        options = []
        for text, strength in self.passages:
            terms = telling_terms(text) | in_subject if is_one_topic else telling_terms(text)
            shared = len(terms & (code | name))
            if shared >= (needed if is_one_topic else needed + 1) + (strength == 1 and needed > 0):
                options.append(
                    (
                        strength + min(shared, 6) / 4 + len(terms & wanted),
                        f"{self.subject}\n\n{excerpt(text)}",
                    )
                )
        shared = len(in_subject & (code | name))
        if not options and self.subject_strength and shared >= needed + self.is_squashed:
            options.append((self.subject_strength + min(shared, 6) / 4 - 0.5, self.subject))
        if not options:
            return None
        score, text = max(options, key=lambda option: option[0])
        return Explanation(text, self.mark, score + {REVERT: 2.5, FIX: 2}.get(self.mark, 0) - needed / 3)


def _subject_strength(subject: str, mark: str) -> int:
    words = re.sub(r"\(?#\d+\)?", "", _PREFIX.sub("", subject))
    if mark == REVERT:
        return 2 if word_count(words) > 2 else 0
    if word_count(words) < 4:
        return 0
    if gives_cause(words):
        return 2
    return 1 if mark == FIX and (names_symptom(words) or _CONDITION.search(words)) else 0


def _strength(passage: str) -> int:
    words = _PREFIX.sub("", passage)
    if word_count(words) < 4:
        return 0
    if gives_cause(words):
        return 2
    sentences = re.split(r"(?<=[.;])\s+", words)
    statements = [sentence for sentence in sentences if not _EDITS.match(sentence)]
    if any(map(names_symptom, statements)):
        return 2
    return 1 if sum(map(word_count, statements)) >= 4 and not _BULLET.match(passage) else 0


def _tells_of_a_fault(passage: tuple[str, int]) -> bool:
    text = passage[0]
    return not _BULLET.match(text) and bool(re.search(_PAST_FAULT, text))


_PAST_FAULT = (
    r"(?i)\b(?:caused|broke|crashed|failed|leaked|hung|led to|resulted in|regression|this fixes|outage)\b"
)


def _passages(body: str) -> Iterator[str]:
    """Yields the paragraphs and list items of a body, each on one line, without trailers and code."""
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", "", body)
    lines: list[str] = []
    for line in [*body.splitlines(), ""]:
        is_prose = bool(line.strip()) and not _NOT_PROSE.match(line)
        if lines and (not is_prose or _BULLET.match(line)):
            yield " ".join(lines)
            lines = []
        if is_prose:
            lines.append(line.strip())
