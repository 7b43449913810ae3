"""What a commit's message explains, and whether that is about some given lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.git.log import LogEntry
from palace_core.reasons.wording import (
    LONGEST_TEXT,
    excerpt,
    gives_cause,
    names_symptom,
    telling_terms,
    word_count,
)
from palace_core.workspace.roles import roles_of

FIX, REVERT = "fix", "revert"

_MARK_SCORES = {REVERT: 2.5, FIX: 2.0, "": 0.0}
_MAIN_PART = 0.3  # of a commit; such lines are taken to be there for its stated reason
_SLIGHT_PART = 0.05
_FEW_FILES, _MANY_FILES = 3, 12  # of source, in one commit
_ITEM_SHARED = 0.4  # of the terms of one topic among several, which the lines must have

_PREFIX = re.compile(r"^\W*(?:(?:\[[^\]]*\]|[\w/.-]+(?:\([^)]*\))?!?:)\s*){0,2}")
_ROUTINE = re.compile(
    r"^\W*(?:merge (?:branch|pull|remote|tag|commit|\S+ into)|(?:style|docs?|i18n|l10n|release)(?:\(.*\))?!?:"
    r"|\w+\((?:deps|release|lint|i18n|l10n)[\w-]*\)|(?:\w+(?:\(.*\))?: )?(?:initial commit|release v?\d"
    r"|v?\d+\.\d+"
    r"|(?:bump|update|upgrade) .*(?:\bto v?\d+\.\d|dependenc|translations?\b)|bump (?:the )?version"
    r"|(?:re)?format(?:ting)?\b(?: code| with| all|$)|wip\b))"
    r"|\b(?:typos?|spelling|lint(?:s|er|ers|ing)?|gofmt|prettier|eslint|rubocop|flake8|clippy|mypy|phpstan"
    r"|(?:code|review) (?:style|comments?|feedback|findings)|merge conflicts?|type (?:hints?|annotations?"
    r"|errors?|checks?)|typings?|tests? failures?|failing tests?)\b",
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
_TYPE = r"^\W*(?:\[[^\]]*\]\s*)?(?:[\w/.-]+(?:\([^)]*\))?!?:\s*)?"
# Such a commit's reasons are about how the code is arranged, and not about what these lines do.
_RESTRUCTURES = re.compile(
    rf"^\W*refactor|{_TYPE}(?:minor |small |code |some )*(?:refactor|renam|mov(?:e|ing)|split|extract|simplif"
    r"|clean|tidy|reorgani|restructur|consolidat|deduplicat|moderni[sz]|factor|inline)",
    re.IGNORECASE,
)
_ADDS = re.compile(rf"^\W*feat|{_TYPE}(?:add|implement|introduc|support|creat)", re.IGNORECASE)
# In a message, these say what was wanted or what the world outside demands. In a comment they say less.
_MOTIVE = re.compile(
    r"\b(?:previously|used to|we (?:want|need|don't want|cannot|can't)|no need|this (?:allows|lets|saves"
    r"|avoids"
    r"|prevents|keeps|ensures)|faster|slower|requires|expects|blocks|limits|only (?:accepts|supports|allows"
    r"|works)"
    r"|per the|according to|the spec\w*\b says|some (?:\w+ )?(?:servers|clients|browsers|users|sites"
    r"|providers)"
    r"|unsafe|insecure|expensive|confusing|complain\w*|reported)\b",
    re.IGNORECASE,
)
_PAST_FAULT = re.compile(
    r"\b(?:caused|broke|crashed|leaked|hung|led to|resulted in|this fixes)\b", re.IGNORECASE
)
_VAGUE = re.compile(r"\b(?:incorrect\w*|wrong\w*|unexpected\w*|exception|not working)\b", re.IGNORECASE)
_CREDIT = re.compile(r"\b(?:authored|contributed|submitted) by\b|^thanks\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:when|whenever|if|after|before|while|during|unless|without|until)\b \S", re.I)
_NOT_PROSE = re.compile(
    r"^\s*(?:[A-Za-z]+(?:-[A-Za-z]+)+:\s|(?:refs?|see|closes?|fixes|resolves|related|tests?"
    r"|tested):?\s+\S+\s*$"
    r"|\W*generated (?:with|by)\b|\(cherry picked|this reverts commit|#+ |[-=_*]{3,}\s*$|[-*] \[[ xX]\]|[$>"
    r"|] )",
    re.IGNORECASE,
)
_SQUASHED = re.compile(r"^\* \S.*\n\r?\n", re.MULTILINE)  # the subjects of a pull request's commits
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
# A passage that starts so lists what was done, which the code shows.
_EDITS = re.compile(
    r"(?:(?:this|the) (?:commit|change|patch|pr|pull request|fix) |also,? |now |we |i )*"
    r"(?:add|adjust|allow|appl|bump|chang|clean|consolidat|convert|creat|delet|disabl|display|document|drop"
    r"|enabl"
    r"|enhanc|expos|extend|extract|fix|handl|implement|improv|includ|introduc|mad|mak|merg|migrat|modif|mov"
    r"|pass|prevent"
    r"|refactor|remov|renam|replac|restor|rewr[io]t|set|show|simplif|split|support|switch|test|tweak|unif"
    r"|updat"
    r"|upgrad|us|verif|wir|wrap)(?:e|s|es|ed|ing|y|ies|ied|ped)?\b",
    re.IGNORECASE,
)


class SurvivingLines(NamedTuple):
    """What is known of a commit's surviving lines, to judge whether its message is about them."""

    terms: set[str]
    """The search terms of what the commit brought to the lines, and of their symbol's name."""
    share: float
    """How much of all that the commit brought to their file is in them, from 0 to 1."""
    is_small: bool
    """Whether it brought only a few lines' worth to the file."""


class Explanation(NamedTuple):
    """A message's subject, with the part of its body that is about some lines."""

    text: str
    mark: str
    score: float


class MessagePassage(NamedTuple):
    text: str
    is_strong: bool
    """It gives a cause or tells of a fault. Otherwise it is just a statement that is no list of edits."""
    is_item: bool


class Message:
    """A commit's message, as the passages that say more than its diff does."""

    def __init__(self, logged: LogEntry) -> None:
        self.logged = logged
        self.subject = subject = logged.commit.subject
        self.mark = REVERT if _REVERTS.match(subject) else FIX if _FIXES.search(subject) else ""
        self.passages: list[MessagePassage] = []
        self._subject_explains = False
        self._restructures = not self.mark and _RESTRUCTURES.match(subject) is not None
        texts = [text for text in _passages(logged.body) if not subject.startswith(_BULLET.sub("", text, 1))]
        self._is_one_topic = len(texts) <= 5 and sum(bool(_BULLET.match(text)) for text in texts) < 2
        self._is_squashed = len(_SQUASHED.findall(logged.body)) > 1
        if len(logged.parents) > 1 or (_ROUTINE.search(subject) and self.mark != REVERT):
            return
        self._subject_explains = _subject_explains(subject, self.mark) and not self._restructures
        self.passages = list(filter(None, map(self._passage, texts)))
        tells_of_fault = any(_PAST_FAULT.search(passage.text) for passage in self.passages)
        if tells_of_fault and self._is_one_topic and not self.mark:
            self.mark = FIX

    @property
    def explains(self) -> bool:
        return self._subject_explains or bool(self.passages)

    def about(self, lines: SurvivingLines, wanted: set[str]) -> Explanation | None:
        """Return the part of the message that explains some lines, or None. `wanted` are query terms.

        The smaller their part in the commit, the more words the message must share with them.
        """
        files = sum(not roles_of(path) for path in self.logged.paths)
        part = lines.share / max(files, 1)
        needed = 0 if part >= _MAIN_PART else 1 if files <= _FEW_FILES else 2 if files <= _MANY_FILES else 4
        needed += 2 * (self._restructures or (part < _SLIGHT_PART and not self.mark))
        in_subject = telling_terms(_PREFIX.sub("", self.subject))
        said = in_subject.union(*(telling_terms(passage.text) for passage in self.passages if wanted))
        if wanted and wanted <= said:  # whoever asks in a message's own words is after it, whatever its size
            needed = min(needed, 1)
        scores = {}
        for passage in self.passages:
            terms = telling_terms(passage.text)
            if passage.is_item or self._is_squashed:  # it may be about any other part of the commit
                shared = len(terms & lines.terms)
                is_asked_for = wanted and wanted <= terms
                least = needed + 1 if is_asked_for else max(needed + 1, min(_ITEM_SHARED * len(terms), 5))
                fits = passage.is_strong and (shared >= least or (self._is_one_topic and not needed))
            else:
                shared = len((terms | in_subject) & lines.terms)
                is_enough = (self.mark and self._is_one_topic) or (lines.is_small and not needed)
                fits = shared >= needed + (needed and not self._is_one_topic) and bool(
                    passage.is_strong or is_enough
                )
            if fits:
                scores[passage] = 1 + passage.is_strong + min(shared, 6) / 4 + len(terms & wanted)
        shared = len(in_subject & lines.terms)
        if scores:
            text, score = f"{self.subject}\n\n{self._quote(scores)}", max(scores.values())
        elif self.mark == REVERT and needed > 1:  # all that it says is that something was undone
            return None
        elif self._subject_explains and shared >= max(needed, not lines.is_small) + self._is_squashed:
            text, score = self.subject, 0.5 + min(shared, 6) / 4
        else:
            return None
        return Explanation(text, self.mark, score + _MARK_SCORES[self.mark] - needed / 3)

    def _quote(self, scores: dict[MessagePassage, float]) -> str:
        """Return a quote: the best passage and, if the message has one topic, any others that fit."""
        chosen: list[MessagePassage] = []
        for passage in sorted(scores, key=lambda passage: -scores[passage]):
            if not chosen or (
                self._is_one_topic and sum(len(part.text) for part in (*chosen, passage)) < LONGEST_TEXT
            ):
                chosen.append(passage)
        return excerpt(" ".join(passage.text for passage in scores if passage in chosen))

    def _passage(self, text: str) -> MessagePassage | None:
        item = _BULLET.match(text)
        text = text[item.end() :] if item else text
        words = _PREFIX.sub("", text)
        statements = [sentence for sentence in re.split(r"(?<=[.;])\s+", words) if not _EDITS.match(sentence)]
        is_fault = any(map(names_symptom, statements))
        if (
            word_count(words) < 4
            or text.endswith(":")
            or _CREDIT.search(text[:80])
            or (self._restructures and not is_fault)
        ):
            return None
        if is_fault or gives_cause(words) or any(map(_MOTIVE.search, statements)):
            return MessagePassage(text, True, bool(item))
        is_statement = sum(map(word_count, statements)) >= 4 and not item
        is_feature = not self.mark and _ADDS.match(self.subject)
        return MessagePassage(text, False, False) if is_statement and not is_feature else None


def _subject_explains(subject: str, mark: str) -> bool:
    """Whether a commit's subject gives a cause or a fault's circumstances, or names what was reverted."""
    words = re.sub(r"\(?#\d+\)?", "", _PREFIX.sub("", subject))
    if mark == REVERT:
        return word_count(words) > 2
    if word_count(words) < 4:
        return False
    is_specific = names_symptom(_VAGUE.sub("", words)) and word_count(words) > 4
    # After a bare `fix:`, a condition is mostly the one that the code spells out.
    has_circumstances = _FIXES.match(words) is not None and _CONDITION.search(words) is not None
    return gives_cause(words) or (mark == FIX and (is_specific or has_circumstances))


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
