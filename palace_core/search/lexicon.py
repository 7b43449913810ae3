"""What search knows about English and about programmers' shorthand."""

import re
from functools import cache

from palace_core.index.kinds import CONFIG, INTERFACE, SCHEMA
from palace_core.index.terms import stem
from palace_core.workspace.roles import (
    BOILERPLATE,
    CHANGELOG,
    DOCS,
    EXAMPLE,
    GENERATED,
    TEST,
    TOOLING,
    TRANSLATION,
    VENDORED,
)

_QUESTION_WORDS = """
a an the this that these those it its their our my we i you they is are was were be been being am do does did
has have had can could should would will how what where when which who why of in on at to for from by with
into as and or but if than then there via about between so such also
"""
QUESTION_WORDS = frozenset(_QUESTION_WORDS.split())

# Words that describe a change or a question rather than the code, and so count for less.
_VAGUE = """
fix fixed add added remove use using used make allow support implement implementation implemented handle
handling handled work works avoid prevent ensure improve update refactor feat instead not no now only new all
when like etc logic functionality provide provides based specific different multiple across during before
after through without over each other more less some any way
"""
VAGUE_WORDS = frozenset(_VAGUE.split())

# What a query says when it is after a kind of file that is otherwise held back.
ASKS_FOR = {
    TEST: r"^test\S+$|\b(tested|specs|fixtures?|(test|spec) (for|of|that|case))\b|\btest$"
    r"|^(?!how\b.*\btests are\b).*\btests\b",  # not "how tests are run"
    DOCS: r"\b(docs|documentation|guide|tutorial|readme|faq|howto)\b|^((where|is|are)\b.*)?\bdocumented\b"
    r"|\b(how (to|do (i|we|you)) (install|deploy|contribute|upgrade|set up|get started))\b",
    CHANGELOG: r"\b(changelog|release notes|changes in|new in)\b",
    EXAMPLE: r"\b(examples?|samples?|demos?|benchmarks?)\b",
    VENDORED: r"\b(vendor(ed)?|legacy|deprecated|third.party)\b",
    TOOLING: r"\b(scripts?|ci|workflows?)\b",
    TRANSLATION: r"\b(translations?|translated|locales?|i18n)\b",
    GENERATED: r"\b(generated|stubs?)\b",
    BOILERPLATE: r"\b(licen[cs]e|code of conduct|(issue|request|report|pr) templates?)\b",
}

# The words of each trade. A query that has some is likelier to be answered by that kind of file.
_TRADES = {
    CONFIG: """config configuration configured setting yaml yml toml env environment variable default
    docker dockerfile container compose kubernetes k8s helm pod replica ingress terraform cluster deployment
    ci pipeline workflow job build release publish lint linter makefile dependency version pinned package
    port volume proxy nginx systemd cpu healthcheck bot manifest compiler bundler production""",
    SCHEMA: """schema table column migration sql index constraint foreign unique database stored field
    proto protobuf grpc rpc graphql openapi swagger spec definition model""",
    INTERFACE: """ui page screen view dialog modal popup button form menu dropdown sidebar navbar tab panel
    component widget template layout css style stylesheet theme colour color font icon banner footer picker
    toggle checkbox chart card badge tooltip toolbar click drag scroll swipe show display""",
}
# How people ask for instructions or reasons, rather than for code.
_ASKS_HOW = (
    r"\b(i|my|me)\b|^(how to|why|can|should|is it|is there|what (is|are|does|do|should))\b"
    r"|\b(steps|instructions|set(ting)? up|install\w*|upgrad\w+|troubleshoot\w*|recommended|policy"
    r"|guidelines?|conventions?|decision|decided?|rationale|overview|contribut\w+|explain\w*)\b"
)

_SAME = """
address addr | allocate allocation allocator alloc | application app | argument arg | asynchronous async
attribute attr | authentication authenticate auth authn | authorization authorize auth authz | boolean bool
buffer buf | calculate calc | callback cb | certificate cert | channel chan | character char | column col
command cmd | compare comparison cmp | condition cond | configuration configure config conf cfg
connection conn | constant const | context ctx | convert conversion converter conv | count cnt
database db | declaration decl | definition def | delete del | dependency dep | description desc
deserialize deserializer deser de | destination dest dst | development dev | device dev | dictionary dict
difference diff | directory dir | document documentation doc | element elem | environment env
error err | evaluate evaluation eval | exception exc | execute execution exec | expression expr
extension ext | filesystem fs | format formatter fmt | function func fn | generate generator gen
identifier id | image img | implementation implement impl | index idx | information info
initialize initialization initialise init | integer int | internationalization i18n | interrupt irq
iterator iteration iterate iter | javascript js | length len | library lib | localization l10n
manager mgr | maximum max | memory mem | message msg | minimum min | module mod | network net
number num | object obj | operation operator op | option opt | package pkg | parameter param
password passwd pwd | permission perm | pointer ptr | position pos | previous prev | process proc
production prod | property prop | protocol proto | random rand | receive recv | reference ref
regex regexp | repository repo | request req | response resp res | schedule scheduler sched
sequence seq | serialize serializer ser | service svc | socket sock | source src | specification spec
standard std | statement stmt | statistics stats | string str | synchronize synchronous sync | system sys
template tmpl tpl | temporary temp tmp | transaction txn tx | typescript ts | utility util | value val
variable var | vector vec | websocket ws | window win
"""


def leanings(text: str) -> dict[str, float]:
    """For each kind of file that a query's wording suggests, how strongly, up to 1."""
    lowered = text.strip().lower()
    words = {form for word in re.findall(r"\w+", lowered) for form in (word, word.removesuffix("s"))}
    counts = {kind: len(words.intersection(trade.split())) for kind, trade in _TRADES.items()}
    counts[DOCS] = len(re.findall(_ASKS_HOW, lowered))
    return {kind: 1 - 0.4**count for kind, count in counts.items() if count}


def relatives(part: str) -> tuple[str, ...]:
    """The stems that mean what `part` does: `cfg` for `config`, `router` for `routing`."""
    own = stem(part)
    found = ["set"] if part == "setting" else list(_synonyms().get(own, ()))  # which may be a verb
    if part.isascii() and part.isalpha() and len(own) >= 3:
        # Porter leaves the doer apart from the deed in short words.
        if own.endswith(("er", "or")) and len(own) >= 6:
            found += [stem(own[:-2] + "ing")]
        elif part.endswith(("ing", "ed")):
            found += [stem(part.removesuffix("ing").removesuffix("ed") + "er")]
        elif len(own) >= 4:
            found += [stem(own.removesuffix("e") + "er")]
        if own.endswith(("ct", "at")):
            found += [stem(own + "or")]
    return tuple(form for form in dict.fromkeys(found) if form != own)


@cache
def _synonyms() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for group in _SAME.replace("\n", "|").split("|"):
        stems = [stem(word) for word in group.split()]
        for one in stems:
            table.setdefault(one, []).extend(stems)
    return table
