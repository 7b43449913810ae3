"""What search knows about English and about programmers' shorthand."""

from palace_core.index.kinds import CONFIG, INTERFACE, SCHEMA
from palace_core.index.terms import stem, words_in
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
handling handled work works avoid prevent ensure improve update refactor feat instead not no now only new
all when like etc logic functionality provide provides based specific different multiple across during
before after through without over each other more less some any way someone something anyone anything
everyone everything nothing else much many long far often always never even though although still just
really too very again twice already also either both every another same own once one two ten me us them him
her his whose while until because since whether might must may cannot get gets got go goes going give gives
gave take takes took keep keeps let lets put want wants need needs try tried see seems happen happens come
comes out up off down back behind inside under here thing things
"""
VAGUE_WORDS = frozenset(_VAGUE.split())

# What a query says when it is after a kind of file that is otherwise held back. `^` is its start and `$` its
# end. These are phrases rather than patterns, which would take longer to compile than the search takes.
_ASKS_FOR = {
    TEST: "tests, tested, specs, fixture, test for, test of, test that, test case, test $",
    DOCS: "docs, documentation, guide, tutorial, readme, faq, howto, documented, adr, decision record",
    CHANGELOG: "changelog, release notes, changes in, new in",
    EXAMPLE: "example, sample, demo, benchmark",
    VENDORED: "vendor, vendored, legacy, deprecated, third party",
    TOOLING: "script, ci, workflow",
    TRANSLATION: "translation, translated, locale, i18n",
    GENERATED: "generated, stub",
    BOILERPLATE: "license, licence, code of conduct, issue template, report template, request template",
}
_AFTER_A_KIND = ("for", "of", "on", "that", "which", "about", "to")
_ONLY_SPEAKS_OF = {TEST: "how tests, how the tests", DOCS: "as documented, is documented to"}

# The words of each trade: first the sure ones, then those that have other uses too. A query that has some is
# likelier to be answered by that kind of file. For documentation, they are the ways of asking how or why.
_TRADES = {
    CONFIG: (
        """config, configuration, configured, yaml, yml, toml, env, environment variable, docker,
        dockerfile, container, compose, kubernetes, k8s, helm, pod, replica, ingress, terraform, cluster,
        ci, pipeline, workflow, lint, linter, makefile, pinned, nginx, systemd, healthcheck, manifest,
        bundler, pull request""",
        """setting, environment, default, deployment, job, build, release, publish, dependency, version,
        package, port, volume, proxy, cpu, bot, compiler, production, stack, automated""",
    ),
    SCHEMA: (
        """schema, table, column, migration, sql, constraint, foreign key, proto, protobuf, rpc, graphql,
        openapi, swagger, stored, we store""",
        "index, unique, database, field, grpc, spec, definition, model, row, payload",
    ),
    INTERFACE: (
        """ui, screen, dialog, modal, popup, button, menu, dropdown, sidebar, navbar, panel, component,
        widget, css, stylesheet, theme, colour, color, font, icon, banner, footer, picker, toggle,
        checkbox, chart, tooltip, toolbar, ^ page, ^ form""",
        """page, view, form, tab, template, layout, style, card, badge, click, drag, scroll, swipe, show,
        showing, display""",
    ),
    DOCS: (
        """do i, can i, should i, ^ how to, ^ why, ^ can, ^ should, ^ is it, ^ is there, ^ where to,
        ^ when should, ^ steps to, ^ steps for, ^ instructions for, ^ overview of, ^ explain, checklist for,
        troubleshoot, troubleshooting, guideline, rationale, contribute, contributing""",
        """i, my, me, ^ what is, ^ what are, ^ what does, ^ what do, should, set up, setting up, install,
        installing, installation, upgrade, upgrading, policy, decision, decided, recommended, convention""",
    ),
}
_UNSURE = 0.4  # what a word with other uses counts for
_SHORT = 4  # telling words; in a longer query, one word says less about the kind of file that is wanted

# The first words of tasks and of commits' subjects.
_CHANGES = """
fix bugfix hotfix feat refactor perf add remove change make move rename replace improve implement support
allow prevent avoid ensure handle use drop introduce update enable disable
"""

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


def kinds_asked_for(text: str) -> frozenset[str]:
    """Return the kinds of file, such as tests, that a query asks for. A long query must ask explicitly."""
    plain = _plain(text)
    is_short = _telling_words(plain) <= _SHORT
    kinds = {
        kind
        for kind, phrases in _ASKS_FOR.items()
        if any(is_short or _is_request(plain, phrase) for phrase in _found(phrases, plain))
    }
    kinds -= {kind for kind, phrases in _ONLY_SPEAKS_OF.items() if _found(phrases, plain)}
    is_test_name = len(text.split()) == 1 and text.strip().lower()[:-1].startswith("test")
    return frozenset(kinds | {TEST} if is_test_name else kinds)


def leanings(text: str) -> dict[str, float]:
    """For each kind of file that a query's wording suggests, how strongly, up to 1.

    A word counts for less among many others.
    """
    plain = _plain(text)
    dilution = min(1.0, _SHORT / (_telling_words(plain) or 1))
    counts = {
        kind: len(_found(sure, plain)) + _UNSURE * len(_found(unsure, plain))
        for kind, (sure, unsure) in _TRADES.items()
    }
    return {kind: (1 - 0.3**count) * dilution for kind, count in counts.items() if count}


def describes_change(text: str) -> bool:
    """Whether a query reads like a task or a commit's subject: `fix(auth): …`, `Added …`."""
    first = next(iter(words_in(text[:40].lower())), "")
    return " " in text.strip() and not first.endswith("ing") and stem(first) in map(stem, _CHANGES.split())


def _is_request(plain: str, phrase: str) -> bool:
    """Whether a long query asks for the kind of file that `phrase` names, as in `… in the docs`."""
    before, _, after = plain.partition(f" {phrase} ")
    words_before = _telling_words(before)
    if before.endswith((" in", " in the")) or (
        words_before <= 1 and after.partition(" ")[0] in _AFTER_A_KIND
    ):
        return True
    is_unmistakable = phrase in ("tests", "docs") or " " in phrase  # no application has a feature so named
    return is_unmistakable and (words_before <= 1 or after in ("", "$ "))


def _plain(text: str) -> str:
    return f" ^ {' '.join(words_in(text.lower().replace('i/o', 'io')))} $ "


def _telling_words(plain: str) -> int:
    return sum(word not in QUESTION_WORDS and word not in ("^", "$") for word in plain.split())


def _found(phrases: str, plain: str) -> list[str]:
    """Return those of the comma-separated phrases that a text has, singular or plural as it has them."""
    each = map(str.strip, phrases.split(","))
    return [
        phrase if f" {phrase} " in plain else f"{phrase}s"
        for phrase in each
        if f" {phrase} " in plain or f" {phrase}s " in plain
    ]


def sharing_a_group(own: str, groups: str) -> list[str]:
    """Return the other stems in each word group that has `own`. Bars and newlines separate the groups."""
    opening = own[: max(2, len(own) - 1)]  # a stem's last letter may not be the word's
    likely = [group.split() for group in groups.replace("\n", "|").split("|") if opening in group]
    found = [other for words in likely if own in map(stem, words) for other in map(stem, words)]
    return [other for other in dict.fromkeys(found) if other != own]


def relatives(part: str) -> tuple[str, ...]:
    """The stems that mean what `part` does: `cfg` for `config`, `router` for `routing`."""
    own = stem(part)
    found = ["set"] if part == "setting" else sharing_a_group(own, _SAME)  # which may be a verb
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
