"""SQL as a stream of tokens, with keywords in one case. Names keep theirs, which some databases heed."""

import re

from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.language import Language

_TOKEN = re.compile(
    r"""
      (?P<directive>/\*[+!](?s:.*?)\*/|--\s*(?:\+\w|:?name\b|migrate:|raw:).*|^[ \t]*[\#\\].*)
    | (?P<space>[ \t]+|\n|--(?!\d).*|/\*(?s:.*?)\*/)
    | (?P<dollars>(?P<tag>\$(?:[A-Za-z_]\w*)?\$)(?P<body>(?s:.*?))(?P=tag))
    | (?P<quoted>\w?(?>'[^']*+')++|(?>"[^"]*+")++|`[^`]*+`|\[[^\[\]\n]*+\])
    | (?P<unclosed>["'`]|/\*|\*/|\$\w*\$)
    | (?P<word>[:@$]?\w+)
    | ->>?|[<>=!~|&@\#^?:]+|.
    """,
    re.VERBOSE | re.MULTILINE,
)
_HAS_SQL_BODY = re.compile(r"(?i)\blanguage\s+'?(?:plpgsql|sql)\b|\A\s*do\s+\$")
_KEYWORDS = """
add after all alter and any array as asc autoincrement auto_increment avg before begin between bigint
bigserial blob bool boolean both by cascade case cast char character check coalesce collate column commit
concurrently conflict constraint count create cross current_date current_timestamp database date datetime
decimal declare default deferrable delete desc distinct do double drop each else elsif end enum except
exception execute exists false fetch filter first float for foreign from full function grant greatest group
having if ilike immutable in index inner insert int integer intersect interval into is join json jsonb key
language last lateral least left like limit loop lower materialized max min natural not nothing now null
nullif nulls numeric of offset on only or order outer over partition plpgsql precision primary procedure raise
real recursive references rename replace restrict return returning returns right rollback row rows schema
select sequence serial set smallint stable sum table temporary text then time timestamp timestamptz to
transaction trigger true type union unique unnest update upper using uuid values varchar view when where while
window with without zone
"""
_IS_KEYWORD = frozenset(_KEYWORDS.split()).__contains__


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    """Return an SQL snippet's tokens without formatting; None if a string's or comment's end is unclear."""
    if "\\'" in snippet:  # an escaped quote in MySQL, and a string's end elsewhere
        return None
    flat: list[str] = []
    for found in _TOKEN.finditer(snippet):
        kind, text = found.lastgroup, found[0]
        if kind == "unclosed":
            return None
        if kind == "dollars" and _HAS_SQL_BODY.search(snippet):
            flat += ["$$", *(tokens(language, found["body"], rename) or [found["body"]]), "$$"]
        elif kind == "directive":
            flat += [PLACEHOLDER if word == rename else word for word in text.split()]
        elif text == rename:
            flat.append(PLACEHOLDER)
        elif kind != "space":
            flat.append(text.lower() if _IS_KEYWORD(text.lower()) else text)
    return flat[:-1] if flat[-1:] in ([";"], [","]) else flat
