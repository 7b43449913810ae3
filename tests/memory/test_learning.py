"""Recording learnings, and anchoring them."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

from palace_core import InputError, NotFoundError, clock
from palace_core.memory.storage.documents import from_document, to_document

KEY = "AKIA" + "ABCDEFGHIJKLMNOP"


def labels(learning):
    return [anchor.label for anchor in learning.anchors]


def test_a_learning_is_there_for_the_next_process(shop, note):
    assert (note.verdict, note.confidence, note.kind, note.author) == ("fresh", 0.8, "learning", "test")
    assert shop.open().recall("lock") == (note,)
    assert shop.git("status", "--porcelain") == ""


def test_reading_creates_no_memory(shop, palace, home):
    assert palace.recall("lock") == palace.sessions.list() == palace.corridors.list() == ()
    assert palace.search("token").learnings == ()
    assert palace.learnings.counts().total == 0
    assert not [*shop.root.glob(".palace/memory*"), *shop.root.glob(".git/palace"), *home.glob(".palace")]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("auth/tokens.py", "auth/tokens.py"),
        ("./auth\\tokens.py", "auth/tokens.py"),
        ("auth/tokens.py:12", "auth/tokens.py::TokenStore.refresh_token"),
        ("auth/tokens.py:12:8", "auth/tokens.py::TokenStore.refresh_token"),
        ("auth/tokens.py:7-12", "auth/tokens.py:7-12"),
        ("auth/", "auth/"),
        ("auth/tokens.py:3", "auth/tokens.py:3"),
        ("auth/tokens.py::TokenStore::refresh_token", "auth/tokens.py::TokenStore.refresh_token"),
        ("make_token", "auth/tokens.py::make_token"),
        ("docs/deploying.md:3", "docs/deploying.md::Deploying to production"),
    ],
)
def test_forms_of_anchor(palace, typed, label):
    assert labels(palace.learn("Mind this", anchors=[typed])) == [label]


def test_an_absolute_path_is_an_anchor(shop, palace):
    assert labels(palace.learn("Mind", anchors=[f"{shop.root}/auth/login.py::log_in"])) == [
        "auth/login.py::log_in"
    ]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("auth/tokens.py::refresh_tokn", "Did you mean auth/tokens.py::TokenStore.refresh_token"),
        ("auth/tokens.py::log_in", "Did you mean auth/login.py::log_in"),
        ("auth/token.py::make_token", "Did you mean auth/tokens.py::make_token"),
        ("tokens.py", "Did you mean auth/tokens.py"),
        ("make_tokn", "Did you mean auth/tokens.py::make_token"),
        ("auth/tokens.py:900", "Its lines are 1 to 18"),
        ("auth/tokens.py:0", "has no line 0"),
        ("auth:3", "is a folder"),
        ("../outside.py", "outside the workspace"),
        ("auth/tokens.py::", "not a location"),
        (" ", "not a location"),
    ],
)
def test_an_anchor_that_does_not_resolve_is_refused(shop, palace, typed, message):
    with pytest.raises(InputError, match=message):
        palace.learn("Mind this", anchors=["auth/login.py", typed])
    assert not (shop.root / ".palace/memory.db").exists()


def test_an_ambiguous_anchor_lists_its_meanings(repo):
    repo.write({"a.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n"})
    for typed in ("a.py::run", "run"):
        with pytest.raises(NotFoundError, match=r"ambiguous.*a.py::A.run or a.py::B.run"):
            repo.open().learn("Mind this", anchors=[typed])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("make_token is not salted.", ["auth/tokens.py::make_token"]),
        ("Call TokenStore.refresh_token() first", ["auth/tokens.py::TokenStore.refresh_token"]),
        ("Refunds live in refund.py, sadly", ["billing/refund.py"]),
        ("charge_card in billing/charge.py takes cents", ["billing/charge.py::charge_card"]),
        ("See auth/login.py:5 and `TokenStore`", ["auth/login.py::log_in", "auth/tokens.py::TokenStore"]),
        ("函数make_token很慢", ["auth/tokens.py::make_token"]),
        ("Keep __init__.py empty", []),
        ("Deploying and/or a shop, e.g. no_such_thing", []),
    ],
)
def test_the_text_anchors_a_learning(palace, text, expected):
    assert labels(palace.learn(text)) == expected


def test_a_file_name_settles_which_symbol_is_meant(repo):
    repo.write({"a.py": "def set_up(): ...\n", "b.py": "def set_up(): return 1\ndef run(): ...\n"})
    palace = repo.open()
    assert labels(palace.learn("set_up is slow, so run less")) == []
    assert labels(palace.learn("set_up in b.py is slow")) == ["b.py::set_up"]


def test_scopes(palace):
    in_file = palace.learn("Nothing here is cached", scope="file", path="auth/login.py")
    in_room = palace.learn("Cents everywhere", scope="room", path="Billing", kind="decision")
    assert (labels(in_file), in_file.scope_path) == (["auth/login.py"], "auth/login.py")
    assert (in_room.verdict, in_room.scope_path) == ("unanchored", "billing")
    assert palace.recall(room="billing") == (in_room,)
    assert palace.recall(room="auth") == (in_file,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"confidence": value}, "from 0 to 1") for value in (-0.1, 1.5, math.nan, "high", True)),
        ({"content": " \n"}, "empty"),
        ({"content": "x" * 8001}, "limit is 8,000"),
        ({"kind": "rumour"}, "learning, decision, idea"),
        ({"scope": "file"}, "needs a path"),
        ({"scope": "room", "path": "biling"}, "Did you mean billing"),
        ({"scope": "palace", "path": "auth"}, "takes no path"),
        ({"session": "nope"}, "no session"),
        ({"anchors": ["README.md"] * 51}, "50 anchors"),
    ],
)
def test_bad_input_changes_nothing(shop, palace, options, message):
    with pytest.raises(InputError, match=message):
        palace.learn(**{"content": "Mind this", **options})
    assert not (shop.root / ".palace/memory.db").exists()


def test_saying_it_again_inflates_nothing(palace):
    said = ["Use UTC always", "use utc ALWAYS", " Use  UTC\nalways ", "USE UTC ALWAYS", "Use UTC always"]
    answers = [palace.learn(text, confidence=0.5 + n / 10) for n, text in enumerate(said)]
    assert [answer.repeated for answer in answers] == [False, True, True, True, True]
    assert palace.recall(everything=True) == (answers[0],)


def test_saying_it_again_adds_anchors_and_confirms_none(shop, palace, note):
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    again = palace.learn(note.content, anchors=["auth/tokens.py::refresh_token", "log_in"])
    assert (again.id, [anchor.verdict for anchor in again.anchors]) == (note.id, ["drifted", "fresh"])


def test_saying_it_again_of_other_code_rescues_an_orphan(shop, palace, note):
    shop.write({"auth/tokens.py": None})
    again = palace.learn(note.content, anchors=["log_in"])
    assert (again.id, again.verdict, labels(again)) == (note.id, "fresh", ["auth/login.py::log_in"])


def test_threads_that_say_the_same_make_one_learning(palace):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda n: palace.learn(f"Thing {n % 5}"), range(30)))
    assert len({answer.id for answer in answers}) == len(palace.recall()) == 5


def test_secrets_reach_no_file(shop, palace):
    shop.write({"s.py": f'def connect():\n    return "{KEY}"\n'})
    session = palace.sessions.start("claude", f"rotate {KEY}")
    palace.sessions.log(session.id, "command", f"export KEY={KEY}")
    learning = palace.learn(f"The key is {KEY}", anchors=["s.py::connect"], session=session.id)
    palace.learnings.share(learning.id)
    palace.close()
    assert learning.content == "The key is [masked]"
    files = [*shop.root.glob(".palace/**/*"), *shop.root.glob(".git/palace/*")]
    assert [file for file in files if file.is_file() and KEY.encode() in file.read_bytes()] == []


def test_a_prefix_names_a_learning_unless_it_is_ambiguous(palace, monkeypatch):
    monkeypatch.setattr(clock, "new_id", iter(["abc111", "abc222"]).__next__)
    palace.learn("One")
    palace.learn("Two")
    assert palace.learnings.get("abc2").content == "Two"
    with pytest.raises(InputError, match="abc111, abc222"):
        palace.learnings.retire("abc")
    for unknown in ("", "%", "bc1", "\ud800"):
        with pytest.raises(NotFoundError):
            palace.learnings.get(unknown)
    assert len(palace.recall()) == 2


def test_any_anchor_resolves_or_is_refused(palace):
    parts = [
        "auth/tokens.py",
        "auth",
        "::",
        ":",
        "12",
        "-",
        "#L",
        "..",
        "/",
        "\\",
        "make_token",
        "\0",
        "\udc80",
        '"',
        "用",
    ]

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(parts) | st.text(max_size=2), max_size=5).map("".join))
    def check(typed):
        try:
            assert palace.learn(f"Note {typed!a}", anchors=[typed]).verdict == "fresh"
        except InputError as error:
            assert str(error)

    check()


def test_any_json_is_refused_or_survives_a_round_trip():
    leaves = (
        st.none()
        | st.booleans()
        | st.integers(-2, 2)
        | st.floats()
        | st.sampled_from(["", "a", "../a", "idea"])
    )
    keys = st.sampled_from(["path", "symbol", "versions", "text", "line", "landmarks", "lookalikes"])
    values = st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner), max_leaves=6
    )
    versions = st.lists(st.dictionaries(keys, leaves | st.just(["a", ""])), max_size=2)
    anchors = st.lists(st.fixed_dictionaries({"path": st.just("a"), "versions": versions}), max_size=2)

    @given(
        st.fixed_dictionaries(
            {}, optional={"anchors": values | anchors, "kind": leaves, "confidence": leaves}
        )
    )
    def check(fields):
        try:
            entry = from_document({"id": "a", "content": "b", **fields})
        except InputError:
            return
        assert from_document(json.loads(json.dumps(to_document(entry)))) == entry

    check()


def test_text_that_cannot_be_seen_is_empty(palace):
    with pytest.raises(InputError, match="empty"):
        palace.learn("\u200b \x1b")


def test_an_author_is_masked_too(palace):
    assert palace.learn("Cents only", author="ghp_" + "a1" * 18).author == "[masked]"


def test_a_mistyped_member_is_offered_from_its_class(palace):
    with pytest.raises(InputError, match=r"Did you mean auth/tokens\.py::TokenStore\.refresh_token"):
        palace.learn("Rotate under the lock", anchors=["TokenStore.refersh_tokn"])
