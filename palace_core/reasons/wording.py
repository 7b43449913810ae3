"""Whether a text gives a reason, going by the English words in which people give them."""

import re

from palace_core.index.terms import expand

LONGEST_TEXT = 700  # characters of a reason

_CAUSE = re.compile(
    r"\b(?:because|since (?:it|we|they|this|that|there)"
    r"|(?<!time )(?<!days )(?<!seconds )since (?:\S+ ){1,4}(?:is|are|was|does|do|has|have|can|will|may"
    r"|\w+n't)"
    r"|so (?:that|it|we|they|the|an?|there|as|no|you|\w+(?: \w+)? (?:can|do|does|is|are|won|will|never"
    r"|stays?)\w*)"
    r"|otherwise(?![,.]? ?(?:$|return|use |fall|create|initiali|set |just |false|true|null|none|nil))"
    r"|to not \w+|or else|due to|in order to|to (?:avoid|prevent|stop|keep|guard|protect|preserve"
    r"|work around)"
    r"|(?:avoid|prevent)(?:s|ing)|work(?:s|ing)? ?around|reasons? (?:is|was|for|being)|(?:is|that's) why"
    r"|caus(?:e|es|ed|ing)|le(?:d|ads?|ading) to|result(?:s|ed|ing) in|which (?:means|meant|made|makes)"
    r"|(?<!what )would(?:n't)?(?! like| have| be nice)|without (?:this|it|that)|on purpose|deliberate\w*"
    r"|intentional\w*|by design"
    r"|(?:backwards?[- ])?compat(?:ibility)? (?:with|reasons)|for (?:backwards?|compat|security|performance)"
    r"|(?<!if )(?<!as )(?<!when )(?:required|needed|expected|mandated) (?:by|for|to|so|because)|rfc ?\d+"
    r"|cve-\d+)\b",
    re.IGNORECASE,
)
_SYMPTOM = re.compile(
    r"\b(?:crash\w*|panic\w*|hang(?:s|ing)?|hung|deadlock\w*|race|races|racy|leak\w*|overflow\w*|corrupt\w*"
    r"|segfault\w*|npe|infinite|endless|freez\w+|flicker\w*|stuck|stale|los[et]|loses|losing|loss"
    r"|twice|duplicat\w+|double[- ]\w+|time[sd] out|silently|bypass\w*|xss|csrf|ssrf|injection|traversal|dos"
    r"|vulnerab\w+|broke|breaks|fail(?:s|ed|ing)|throws|threw|rejects|rejected|refus\w+|ignor(?:es|ed)"
    r"|incorrect\w*|wrong\w*|unexpected\w*|too (?:\w+)|n\+1|oom|slow(?:ly|er)?|errors? out|exception|[45]0\d"
    r"|(?:does|did|was|were|could|can|wo)(?:n't|'t| ?not)|not \w+ing|never)\b",
    re.IGNORECASE,
)
_WARNING = re.compile(
    r"(?i:\b(?:do not|don't|never|must not|mustn't) (?:remove|change|call|use|delete|move|reorder|touch|add"
    r"|log"
    r"|edit|rename|simplify|inline|cache|replace|retry|modify|trust|expose|rely)\b|\bbe careful\b|\bbeware\b"
    r"|\b(?:keep|kept|stay|be) (?:\w+ )?in sync\b|\border (?:matters|is important)\b"
    r"|\bmust (?:\w+ ){1,3}(?:before|after|first|last)\b|\b(?:callers? must|not (?:thread"
    r"|concurrency)[- ]safe)\b"
    r"|^\W*(?:warning|caution|important|danger|hack|safety|security|careful|attention|nb)\s*[:!])"
    r"|\b(?:WARNING|CAUTION|IMPORTANT|HACK|XXX|NEVER|MUST)\b"
)
_LINK = re.compile(
    r"(?P<url>https?://[^\s<>()\"']+/(?:issues?|pull|pulls|merge_requests|browse|ticket|bugs?|advisories)"
    r"/[\w-]+)|\((?P<pull>#\d{1,7})\)|(?<![\w&/])(?:(?P<issue>#\d{1,7})|(?i:gh-)(?P<gh>\d{1,7}))\b"
)
# Words that most code and most messages have, so that sharing them says nothing.
_COMMONPLACE = (
    "a about add after all also an and any are as async at await be before bool boolean but by call can "
    "case catch change class code const context ctx data def default do does else err error export false "
    "feat field file fix fmt for from func function get go has have id if import in int into is it its len "
    "let list make map method name new nil no none not now null object of on only or other param private "
    "public range result return self set should so static str string struct test than that the their them "
    "then there they this to true try type undefined update use val value var void was we were what when "
    "which while will with "
)
_commonplace = frozenset(expand(_COMMONPLACE).split())


def gives_cause(text: str) -> bool:
    """Whether a text says why, or what would happen otherwise."""
    return _CAUSE.search(text) is not None


def names_symptom(text: str) -> bool:
    """Whether a text says what went wrong."""
    return _SYMPTOM.search(text) is not None


def warns(text: str) -> bool:
    return _WARNING.search(text) is not None


def telling_terms(text: str) -> set[str]:
    """Returns the search terms of a text that could tie a message to some code."""
    return {term for term in expand(text).split() if len(term) > 2 and term not in _commonplace}


def word_count(text: str) -> int:
    """Counts words. In a script without spaces, two characters make one."""
    unspaced = 0 if text.isascii() else len(re.findall("[\u3040-\u30ff\u3400-\u9fff]", text))
    return len(re.findall(r"\S*\w\S*", text)) + unspaced // 2


def link_in(text: str, site: str | None) -> str | None:
    """Returns the first pull request or issue that a text names. `site` is the repository's address."""
    found = _LINK.search(text)
    if found is None or found["url"]:
        return found and found["url"]
    number = (found["pull"] or found["issue"] or found["gh"]).removeprefix("#")
    host = (site or "").removeprefix("https://").partition("/")[0]
    if "github" in host:
        return f"{site}/{'pull' if found['pull'] else 'issues'}/{number}"
    if any(name in host for name in ("gitlab", "gitea", "codeberg")):
        return f"{site}/issues/{number}"
    return f"#{number}"


def excerpt(text: str, size: int = LONGEST_TEXT) -> str:
    """Returns a paragraph on one line. A long one keeps whole sentences, from around its first cause."""
    text = " ".join(text.split())
    if len(text) <= size:
        return text
    cause = _CAUSE.search(text) or _WARNING.search(text)
    start = 0
    if cause and cause.end() > size * 2 // 3:
        start = text.rfind(". ", 0, cause.start()) + 2
        start = (
            start if 1 < start > cause.start() - size // 2 else text.find(" ", cause.start() - size // 2) + 1
        )
    end = text.rfind(". ", start + size // 2, start + size) + 1 or start + size
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")
