"""Keeping credentials out of everything that is shown or stored.

A value is masked if it has the shape of a well-known token, or is assigned to a name such as `db_password`.
`assignments` finds those names, `values` reads what is assigned, and `file_kinds` says how a file writes it.
`expressions` finds the values that stand further from their name.

Learnings store masked text, which is masked again when it is read, and compared with today's code. So a
rule may be added, but what a released version masked has to stay masked, with the same bounds.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from palace_core.secrets.assignments import assigned_secrets
from palace_core.secrets.values import MASK

__all__ = ["MASK", "mask", "masked_digests"]

_MIXED = r"(?=[\w/+=-]{0,80}\d)(?=[\w/+=-]{0,80}[a-zA-Z])"
_IDENTIFIER = r"[A-Za-z][a-z]++\d{0,3}+(?>[A-Z]{1,4}+[a-z]{2,}+\d{0,3}+){2,}+(?![\w/+=\"'])"
_LONG_VALUE = (
    rf"\w{{0,30}}[\"']?[ \t]*+[:=][ \t]*+[\"']?)(?!{_IDENTIFIER}){_MIXED}[A-Za-z0-9/+=]{{32,}}(?![\w(.])"
)
# A shape is tried only on a text that has its sign. Each sign costs a pass over every file, so shapes share
# them. A sign starts with a rare character, to which the search skips quickly.
_UNDERSCORE = r"_(?:(?<=gh._)|(?<=npm_)|pat_|live_)"
_DASH = r"-(?<=[a-z]-)(?:(?<=glpat-)|(?<=xox.-)|(?<=sk-)|AgE)"
_CAPITAL_I = r"I(?:(?<=A[KS]I)A|za|VATE KEY)"
# Each shape follows its sign. Group 1, where there is one, is kept.
_SHAPES = (
    (_CAPITAL_I, r"A[KS]IA[0-9A-Z]{16}\b"),
    (_UNDERSCORE, r"gh[posur]_[A-Za-z0-9]{36,}"),
    (_UNDERSCORE, r"github_pat_\w{40,}"),
    (_DASH, r"glpat-[\w-]{20,}"),
    (_DASH, r"xox[abprs]-[\w-]{10,}"),
    (_DASH, rf"sk-(?<![\w-]sk-){_MIXED}[\w-]{{32,}}"),
    (_UNDERSCORE, r"[sr]k_live_[A-Za-z0-9]{16,}"),
    (_CAPITAL_I, r"AIza[\w-]{35}"),
    (_UNDERSCORE, r"npm_[A-Za-z0-9]{36}\b"),
    (_DASH, r"pypi-AgE[\w-]{40,}"),
    ("J(?<=eyJ)", r"eyJ(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    ("://", r"(://[^\s:/@'\"]{0,64}:)(?![$%{<]|#\{)[^\s/@'\"]{1,200}(?=@[\w.$%{-])"),
    ("Bearer ", rf"(Bearer ){_MIXED}[\w.~+/=-]{{20,}}"),
    (r"@tcp\(", r"""(["'`=][\w.-]{1,64}:)(?![$%{</])[^\s@"'`]{1,200}(?=@tcp\()"""),
    ("cret", f"(ecret{_LONG_VALUE}"),
    ("ECRET", f"(ECRET{_LONG_VALUE}"),
)
_PRIVATE_KEY = r"(PRIVATE KEY(?: BLOCK)?-----)((?>[^-]|-(?!----)){40,}+)(?=-----END)"


def mask(text: str, path: str = "") -> str:
    """Return `text` with its secrets replaced. Every line keeps its number.

    `path` names the file that the text is from. Without a path, the text is read as prose.
    """
    signs = {sign for sign, pattern in _signs().items() if pattern.search(text)}
    for sign, shape in _SHAPES:
        if sign in signs:
            text = re.sub(shape, lambda match: (match[1] if match.lastindex else "") + MASK, text)
    if _CAPITAL_I in signs:
        text = re.sub(_PRIVATE_KEY, _mask_key, text)
    pieces, reached = [], 0
    for start, end in sorted(assigned_secrets(text, path)):
        if start >= reached:
            pieces += [text[reached:start], MASK]
        reached = max(reached, end)
    return "".join([*pieces, text[reached:]]) if pieces else text


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {sign: re.compile(sign) for sign, _ in _SHAPES}


def masked_digests(plain: str, masked: str, known: Iterable[str] = ()) -> tuple[str, ...]:
    """Return a short hash of each value that masking took out of `plain`, so that a change is noticed.

    `known` holds, in order, the hashes of the values that were masked in `plain` already.
    """
    import hashlib

    earlier = list(known)
    if len(earlier) != plain.count(MASK):
        if earlier:  # there is no telling where the new hashes would go between them
            return tuple(earlier)
        earlier = [""] * plain.count(MASK)
    remaining = iter(earlier)
    digests = []
    for value in _masked_values(plain, masked):
        if MASK in value:
            digests += [next(remaining, "") for _ in range(value.count(MASK))]
        else:
            digests.append(hashlib.sha256(value.encode(errors="replace")).hexdigest()[:6])
    return tuple(filter(None, digests))


def _masked_values(plain: str, masked: str) -> Iterator[str]:
    """Yield each piece of `plain` that a mask has replaced in `masked`."""
    for line, shown in zip(plain.split("\n"), masked.split("\n"), strict=False):
        if MASK not in shown:
            continue
        first, *between, last = shown.split(MASK)
        rest = line[len(first) : len(line) - len(last)]
        for piece in filter(None, between):
            value, _, rest = rest.partition(piece)
            yield value
        yield rest


def _mask_key(match: re.Match[str]) -> str:
    if not re.search(r"[A-Za-z0-9+/]{30}", match[2]):
        return match[0]  # code that handles keys, between its two marker strings
    return match[1] + re.sub(r"[A-Za-z0-9+/=]{8,}", MASK, match[2])
