"""Finding learnings by their words, and beside the code that they bear on."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies as st

from palace_core import InputError, Palace
from palace_core.memory import counts as counting
from tests.support import remove_tree, settle, wait_until_idle

NOTES = [
    "Tokens are refreshed before they expire",
    "parseHTMLResponse chokes on empty bodies",
    "The C++ bindings need a newer compiler",
    "The C parser is vendored",
    "先验证用户身份信息再扣款",
    "Never run rm -rf in src/auth",
    "The pre-edit hook says it's fine",
    'Write a.b( with a " and a * in it, NOT otherwise',
    "Authentication happens at the café",
]


@pytest.fixture
def stocked(palace):
    for text in NOTES:
        palace.learn(text)
    return palace


def contents(learnings):
    return [learning.content for learning in learnings]


def test_recall_finds_what_a_person_would_expect(stocked):
    expected = {
        **dict.fromkeys(["expire token", "how is a token refreshed?", "refreshing", "refresh_token"], 0),
        **dict.fromkeys(["html response", "parsehtmlresponse", "parse_html_response"], 1),
        **dict.fromkeys(["C++", "c++"], 2),
        "C": 3,
        **dict.fromkeys(["用户", "户", "身份 验证"], 4),
        **dict.fromkeys(["rm -rf", "src/auth"], 5),
        **dict.fromkeys(["pre-edit", "it's"], 6),
        **dict.fromkeys(["a.b(", '"', "*", "NOT"], 7),
        **dict.fromkeys(["authent", "CAFE"], 8),
    }
    assert {query: contents(stocked.recall(query))[:1] for query in expected} == {
        query: [NOTES[number]] for query, number in expected.items()
    }
    assert stocked.recall("kubernetes helm autoscaler") == stocked.recall("%") == ()
    assert len(stocked.recall("")) == len(NOTES)


def test_no_query_is_an_error(stocked):
    @settings(max_examples=100)
    @given(st.text() | st.text("\"'*():^-+ \0\udc80ANDOR{}_%\\"))
    def check(query):
        assert set(contents(stocked.recall(query))) <= set(NOTES)

    check()


def test_a_learning_is_found_by_the_name_of_its_code(palace, note):
    assert palace.recall("refresh_token") == (note,)


def test_order_is_by_relevance_then_verdict_and_confidence(shop, palace):
    palace.learn("retry budget alpha", anchors=["log_in"], confidence=0.9)
    palace.learn("retry budget beta", confidence=0.6)
    palace.learn("retry budget gamma", anchors=["make_token"], confidence=0.9)
    palace.learn("retry delta", confidence=1)
    shop.edit("auth/login.py", "not password", "password")
    assert [text.split()[-1] for text in contents(palace.recall("budget retry"))] == [
        "gamma",
        "beta",
        "alpha",
        "delta",
    ]


def test_filters(shop, palace, note):
    idea = palace.learn("Salt it", anchors=["make_token"], kind="idea", author="codex")
    gone = palace.learn("Cents only", anchors=["charge_card"])
    retired = palace.learnings.retire(palace.learn("Old news").id)
    shop.write({"billing/charge.py": None})

    def ids(**filters):
        return {learning.id for learning in palace.recall(**filters)}

    assert ids() == ids(at="auth") == ids(at="auth/tokens.py") == ids(origin="local") == {note.id, idea.id}
    assert ids(everything=True) == {note.id, idea.id, gone.id, retired.id}
    assert ids(verdict="orphaned") == ids(at="billing/charge.py::charge_card", everything=True) == {gone.id}
    assert ids(kind="idea") == ids(author="Codex") == ids(at="make_token") == {idea.id}
    assert (
        ids(at="auth/tokens.py:11")
        == ids(at="auth/tokens.py::TokenStore")
        == ids(query="lock", at="auth")
        == {note.id}
    )
    assert ids(origin="shared") == ids(at="auth/login.py") == set()
    assert len(ids(limit=1)) == 1
    for bad in (
        {"verdict": "stale"},
        {"limit": 0},
        {"room": "attic"},
        {"at": "auth/nope.py"},
        {"query": "x" * 9000},
    ):
        with pytest.raises(InputError):
            palace.recall(**bad)


def test_a_rare_verdict_is_found_among_many(shop, palace, note):
    palace.learnings.import_from(
        json.dumps([{"content": f"lock {n}", "confidence": 1} for n in range(200)]).encode()
    )
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    assert [found.id for found in palace.recall("lock", verdict="drifted")] == [note.id]
    assert len(palace.recall("lock", limit=None)) == 201


def test_search_and_symbols_carry_their_learnings(palace, note):
    general = palace.learn("Refunds take five days")
    palace.learn("Cents only", anchors=["charge_card"])
    assert palace.search("revoked session").learnings == (note,)
    assert palace.search("refunds days").learnings[0] == general
    assert palace.search("kubernetes").learnings == ()
    assert palace.symbol("refresh_token").learnings == palace.symbol("auth/tokens.py").learnings == (note,)
    assert palace.symbol("make_token").learnings == ()


def test_learnings_go_with_their_code(shop, palace, note):
    whole = palace.learn("Holds no state", anchors=["auth/tokens.py"])
    shop.git("mv", "auth/tokens.py", "billing/keys.py")
    palace.scan()
    about = palace.learnings.about
    assert [found.id for found in about("billing/keys.py", symbol="TokenStore.refresh_token")] == [
        note.id,
        whole.id,
    ]
    assert [found.id for found in about("billing/keys.py", lines=(17, 18))] == [whole.id]
    assert about("auth/tokens.py") == ()


def test_an_edit_is_judged_without_a_scan(shop, palace, note):
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    [found] = palace.learnings.about(str(shop.root / "auth/tokens.py"), refresh=False)
    assert found.verdict == "drifted"
    assert not palace.verify().fresh


def test_near_duplicates(palace):
    first = palace.learn("Refunds need the original charge id")
    palace.learn("Refunds take five days")
    second = palace.learn("A refund needs the id of the original charge!")
    assert palace.learnings.similar(second.id) == (first,)


def test_counts(shop, palace, note):
    palace.learnings.share(palace.learn("Cents only", anchors=["charge_card"]).id)
    palace.learnings.retire(palace.learn("Old news").id)
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    counts = palace.learnings.counts()
    assert (counts.total, counts.shared, counts.retired) == (2, 1, 1)
    assert counts.by_verdict == {"fresh": 1, "drifted": 1, "orphaned": 0, "unanchored": 0, "unknown": 0}
    assert (counts.by_room["auth"]["drifted"], counts.by_room["billing"]["fresh"]) == (1, 1)


def test_tokens_change_with_what_they_watch(shop, palace, note):
    other = shop.open()
    wait_until_idle()  # on Windows, closing the database moves the last write out of its log
    learnings, sessions = palace.learnings.token(), palace.sessions.token()
    palace.recall()
    assert (palace.learnings.token(), palace.sessions.token()) == (learnings, sessions)
    other.sessions.start("claude")
    assert palace.learnings.token() == learnings
    assert palace.sessions.token() != sessions
    for change in (other.learnings.confirm, other.learnings.share, other.corridors.promote):
        change(note.id)
        assert learnings != (learnings := palace.learnings.token())


def test_counts_are_kept_only_while_the_learning_and_its_files_are_the_same(shop, palace, note, monkeypatch):
    def counted():
        counts = palace.learnings.counts(refresh=False)
        return {(room, verdict) for room, row in counts.by_room.items() for verdict in row if row[verdict]}

    settle()
    palace.scan()
    assert counted() == {("auth", "fresh")}
    with monkeypatch.context() as patch:
        patch.delattr(counting, "Judgement")
        assert counted() == {("auth", "fresh")}
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    assert counted() == {("auth", "drifted")}
    shop.git("checkout", ".")
    settle()
    palace.scan()
    shop.write({".palace/palace.jsonc": {"guardrails": {"doNotTouchGlobs": ["auth/tokens.py"]}}})
    assert counted() == {("auth", "unknown")}
    palace.learnings.edit(note.id, anchors=["charge_card"])
    assert counted() == {("billing", "fresh")}


def test_an_unknown_origin_is_an_error(palace):
    with pytest.raises(InputError, match="Use one of local, shared, personal"):
        palace.recall(origin="nowhere")


def test_a_search_loads_no_more_of_memory_until_there_is_some(shop):
    script = """
import sys
from palace_core import Palace
with Palace.open(".") as palace:
    palace.search("token"), palace.symbol("make_token", reasons=False), palace.notices()
    print(*sorted(name for name in sys.modules if name.startswith("palace_core.memory.")))
    with Palace.open(".") as other:
        other.learn("A token is never logged")
    print(palace.search("token").learnings[0].content)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=shop.root, text=True).splitlines() == [
        "palace_core.memory.file_names palace_core.memory.service",
        "A token is never logged",
    ]


@pytest.mark.parametrize("kept", ["in the journal", "in the main checkout", "in git", "personally"])
def test_a_search_finds_memory_wherever_it_is(shop, tmp_path, kept):
    with shop.open() as palace:
        learning = palace.learn("A token is never logged")
        if kept == "in git":
            palace.learnings.share(learning.id)
        if kept == "personally":
            palace.corridors.promote(learning.id)
    shop.commit()
    elsewhere = tmp_path / "elsewhere"
    if kept == "in the journal":
        shop.git("clean", "-xfdq")
        elsewhere = shop.root
    elif kept == "in the main checkout":
        remove_tree(shop.root / ".git/palace")
        shop.git("worktree", "add", "-q", str(elsewhere))
    else:
        shop.git("clone", "-q", ".", str(elsewhere))
    with Palace.open(elsewhere) as palace:
        assert contents(palace.search("token").learnings) == [learning.content]


def test_a_session_is_named_by_a_prefix_and_a_file_by_a_path(palace):
    session = palace.sessions.start("claude")
    learning = palace.learn("Cents only", anchors=["charge_card"], session=session.id)
    assert palace.recall(session=session.id[:6]) == (learning,)
    assert palace.learnings.about(palace.root / "billing/charge.py") == (learning,)


def test_a_learning_is_shown_beside_the_hit_that_its_code_moved_to(repo):
    code = "def renew_lease(lease):\n    return lease.extend(30)\n"
    palace = repo.write({"old.py": code}).open()
    note = palace.learn("Never call this twice", anchors=["old.py::renew_lease"])
    repo.write({"old.py": "OTHER = 1\n", "new.py": code})
    result = palace.search("lease")
    assert [hit.path for hit in result.hits] == ["new.py"]
    assert [learning.id for learning in result.learnings] == [note.id]
