"""What the tools and resources say, without a process in between."""

import re

import pytest
from hypothesis import given, settings, strategies as st

from palace_core import PalaceError
from palace_core.agents.server import resources
from palace_core.agents.server.calls import call
from palace_core.agents.server.connection import Connection, Requester
from palace_core.agents.server.tools import TOOLS
from tests.agents.test_hook_warnings import APPLICATION


class Agent:
    def __init__(self, repo):
        self.repo = repo
        self.client = Connection(str(repo.root))

    def __call__(self, tool, /, **arguments):
        self.client.palace.scan()  # so that no answer depends on how busy the machine is
        reply = call(self.client, tool, arguments, Requester())
        assert not reply.failed, reply.text
        return reply.text

    def resource(self, uri):
        with self.client.session(Requester()) as client:
            return resources.read(client, uri)

    def refused(self, tool, /, **arguments):
        reply = call(self.client, tool, arguments, Requester())
        assert reply.failed and "\n" not in reply.text and "Unexpected" not in reply.text
        return reply.text

    def learn(self, content, *anchors):
        return re.search(r"Saved as (\w+)", self("log_learning", content=content, anchors=list(anchors)))[1]


@pytest.fixture
def agent(shop):
    made = Agent(shop)
    yield made
    made.client.close()


def test_a_search_gives_places_by_room_with_their_learnings(agent):
    identifier = agent.learn("Refunds keep the card. " + "Truly. " * 100 + "The end.", "refund_charge")
    reply = agent("search_mind_palace", query="refund_charge")
    assert reply.startswith("## billing\n1. billing/refund.py:1 refund_charge\n")
    assert f"[{identifier}; fresh; billing/refund.py::refund_charge; search for the id to read all]" in reply
    assert "The end." in agent("search_mind_palace", query=identifier)
    assert "billing" not in agent("search_mind_palace", query="make_token", room="auth")
    assert "7 (log_in): return make_token(user)" in agent(
        "search_mind_palace", query="make_token(", exact=True
    )


def test_a_search_can_say_no(agent):
    assert agent("search_mind_palace", query="kubernetes helm autoscaler").startswith("Nothing matched.")
    assert "Did you mean refund" in agent("search_mind_palace", query="refnud")
    assert "without path" in agent("search_mind_palace", query="refund", path="docs")


def test_a_default_search_stays_small_and_says_how_to_get_more(agent):
    line = "    " + " + ".join(["ledger_balance(account)"] * 12) + "\n"
    folder = "a_rather_long_folder_name/" * 4
    agent.repo.write({f"{folder}ledger{n}.py": f"def ledger_{n}(account):\n{line * 60}" for n in range(30)})
    for number in range(5):
        agent.learn(f"Ledger balance rule {number}. " + "More. " * 200, f"ledger_{number}")
    for options in ({}, {"exact": True}):
        reply = agent("search_mind_palace", query="ledger_balance", **options)
        assert 2000 < len(reply) < 4000 and "raise limit" in reply
    assert agent("search_mind_palace", query="ledger_balance", limit=30).count(f". {folder}") == 30


def test_a_symbol_an_outline_and_some_lines(agent):
    agent.learn("Unsalted on purpose", "make_token")
    reply = agent("get_symbol", name="make_token")
    assert reply.startswith("auth/tokens.py:17-18 make_token (function)\ndef make_token(user):\n")
    assert "(TokenStore.refresh_token)" in reply and "Unsalted on purpose" in reply
    assert "Uses in tests" in agent("get_symbol", name="log_in")
    assert "\n  9-14 def refresh_token(self, session)" in agent("get_symbol", name="auth/tokens.py")
    assert agent("get_symbol", name="tokens.py:3-3") == "auth/tokens.py:3-3 of 18\nimport hashlib"
    assert "has 18 lines" in agent.refused("get_symbol", name="auth/tokens.py:90-99")
    assert "make_token" in agent.refused("get_symbol", name="make_tokn")


def test_read_only_files_are_marked(agent):
    agent.repo.write({".palace/palace.jsonc": {"guardrails": {"readOnlyGlobs": ["billing/**"]}}})
    assert "refund_charge (read-only)" in agent("search_mind_palace", query="refund_charge")
    assert "billing/refund.py read-only" in agent("get_symbol", name="refund_charge")
    assert "read-only" not in agent("get_symbol", name="log_in")


def test_what_is_too_long_can_be_fetched_as_the_reply_says(agent):
    steps = "".join(f"    step({number})\n" for number in range(900))
    methods = "".join(f"    def method_{n}(self):\n        return {'1 + ' * 30}1\n\n" for n in range(100))
    agent.repo.write({"big.py": f"def long():\n{steps}\n\nclass Wide:\n{methods}"})
    first = agent("get_symbol", name="long")
    rest = agent("get_symbol", name=re.search(r"For the rest, get_symbol (\S+)", first)[1])
    assert re.findall(r"step\((\d+)\)", first + rest) == list(map(str, range(900)))
    wide = agent("get_symbol", name="Wide")
    assert len(wide) < 7000 and "method_99" in wide and "Ask for a member" in wide


def test_a_name_with_many_definitions_lists_them(agent):
    agent.repo.write({f"jobs/job{n}.py": "def run():\n    pass\n" for n in range(5)})
    reply = agent("get_symbol", name="run")
    assert "4 more definitions" in reply and all(f"jobs/job{n}.py:1-2" in reply for n in range(5))


def test_a_learning_from_logging_through_drift_to_retirement(agent):
    saved = agent("log_learning", content="make_token must stay stable across all our releases")
    identifier = saved.split()[2].rstrip(".")
    assert "Anchored to auth/tokens.py::make_token, lines 17-18, going by its text" in saved
    assert "known already" in agent(
        "log_learning", content="MAKE_TOKEN must stay  stable across all our releases"
    )
    assert identifier in agent("log_learning", content="make_token must stay stable across our releases")
    assert "unanchored" in agent("log_learning", content="Deploy on Tuesdays", confidence="0.5")

    agent.repo.edit("auth/tokens.py", "sha256", "sha512")
    assert f"[{identifier}; drifted" in agent("get_symbol", name="make_token")
    assert "+    return hashlib.sha512" in agent("search_mind_palace", query=identifier)
    assert "; fresh;" in agent("review_learning", id=identifier[:8], action="Confirm")
    assert "content" in agent.refused("review_learning", id=identifier, action="edit")
    assert "action edit" in agent.refused("review_learning", id=identifier, action="confirm", content="New")
    assert "Now SHA-512" in agent("review_learning", id=identifier, action="edit", content="Now SHA-512")
    assert "retired" in agent("review_learning", id=identifier, action="retire")
    assert identifier not in agent("get_symbol", name="make_token")


def test_resuming_tells_what_others_did_and_what_changed_since(agent):
    assert "no earlier sessions" in agent("get_session_context")
    agent("get_symbol", name="make_token")
    agent("get_context", task="refund a charge", max_tokens=200)
    palace = agent.repo.open()
    earlier, rival = (
        palace.sessions.start("gemini", "audit"),
        palace.sessions.start("codex", "stronger hashes"),
    )
    palace.learn("Audits happen in March", session=earlier.id)
    palace.sessions.end(earlier.id, "Found nothing")
    agent.repo.edit("auth/tokens.py", "sha256", "sha512").write({"billing/refund.py": None})
    palace.sessions.log(rival.id, "file_edit", "auth/tokens.py")

    agent("get_context", task="make a token")  # a glimpse does not use the news up
    own, changed, live, recent = agent("get_session_context").split("\n\n")
    assert 'working on "refund a charge"' in own
    assert f"auth/tokens.py: changed make_token (edited by codex session {rival.id}" in changed
    assert "billing/refund.py: deleted" in changed
    assert "stronger hashes" in live and "edited auth/tokens.py" in live
    assert "Found nothing" in recent and "Audits happen in March" in recent

    assert agent("get_symbol", name="make_token").startswith(
        "Changed since this session saw it: auth/tokens.py"
    )
    assert "changed make_token" not in agent("get_session_context")


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("search_mind_palace", {"qeury": "x"}, "Did you mean query?"),
        ("search_mind_palace", {}, "needs the argument 'query'"),
        ("search_mind_palace", {"query": " "}, "list_rooms"),
        ("search_mind_palace", {"query": "x", "limit": 0}, "1 or more"),
        ("search_mind_palace", {"query": "x", "exact": "maybe"}, "true or false"),
        ("search_mind_palace", {"query": "x" * 200_000}, "100,000"),
        ("list_rooms", {"room": "auth"}, "It takes checkout"),
        ("get_context", {"diff": "--output=x"}, "not a range"),
        ("log_learning", {"content": "x", "anchors": [1]}, "list of strings"),
        ("log_learning", {"content": "x", "anchors": "../outside.py"}, "outside"),
        ("review_learning", {"id": "x", "action": "delete"}, "confirm, edit, retire"),
        ("search_palace", {}, "Did you mean search_mind_palace"),
    ],
)
def test_an_error_says_what_to_do_next(agent, tool, arguments, advice):
    assert advice in agent.refused(tool, **arguments)


def test_no_arguments_make_a_tool_fail_unexpectedly(agent):
    odd = [
        "auth",
        "a.b(",
        '"',
        "\0",
        "\ud800",
        "../..",
        "auth/tokens.py:0-0",
        "x:1-2",
        "[" * 2000,
        "1e999",
        "",
    ]
    values = st.sampled_from([*odd, None, True, -1, 3, 1e300, float("nan"), [], ["\0"], {}]) | st.text(
        max_size=8
    )

    @settings(max_examples=150)
    @given(st.sampled_from(TOOLS), st.data())
    def check(tool, data):
        given = {
            each.name: data.draw(values)
            for each in tool.arguments
            if each.required or data.draw(st.booleans())
        }
        reply = call(agent.client, tool.name, given, Requester())
        assert reply.text.encode() and not reply.text.startswith("Unexpected")

    check()


def test_files_serves_nothing_that_the_index_would_not(agent, tmp_path):
    key = "AKIA" + "IOSFODNN7QWERTYU"
    (tmp_path / "outside.py").write_text("private = 1\n")
    (agent.repo.root / "link.py").symlink_to(tmp_path / "outside.py")
    (agent.repo.root / "up").symlink_to(tmp_path)
    hidden = {
        ".env": "private=1\n",
        "ignored.py": "private = 1\n",
        "vault/a.py": "private = 1\n",
        "a.bin": b"\x7fELF\2\1\1\0\0\0\0\0",
    }
    config = {"guardrails": {"doNotTouchGlobs": ["vault/**"]}}
    agent.repo.write(
        {**hidden, ".gitignore": "ignored.py\n", ".palace/palace.jsonc": config, "s.py": f"k = '{key}'\n"}
    )
    outward = ["../outside.py", "%2e%2e/outside.py", f"{tmp_path}/outside.py", "link.py", "up/outside.py"]
    for path in [*hidden, *outward, ".git/config", ".palace/palace.jsonc", "auth/../.env", "auth", "%00"]:
        with pytest.raises(PalaceError):
            agent.resource(f"palace://files/{path}")
        assert "private" not in agent.refused("get_symbol", name=f"{path}:1-1")
    masked = agent.resource("palace://files/s.py")
    assert masked.startswith("k = ") and key not in masked


def test_search_goes_on_when_memory_is_damaged(agent):
    agent.repo.write({".palace/memory.db": b"not a database" * 100})
    reply = agent("search_mind_palace", query="refund_charge")
    assert "billing/refund.py:1" in reply and "Note: " in reply
    assert "memory.db" in agent("get_session_context")
    assert "memory.db" in agent.refused("log_learning", content="Lost?")


def test_a_search_takes_the_absolute_paths_that_agents_use(agent):
    root = agent.repo.root
    agent.repo.write({"old/auth/login.py": "token = 1\n"})
    for path in (f"{root}/auth", f"{root}/auth/*.py", "/auth"):
        reply = agent("search_mind_palace", query="token", path=path)
        assert "auth/tokens.py" in reply and "old/" not in reply
    assert "old/" in agent("search_mind_palace", query="token", path=str(root))
    for path in (str(root.parent / "other"), "../other"):
        assert "outside the workspace" in agent.refused("search_mind_palace", query="token", path=path)


def test_replies_quote_the_reasons_for_code(shop, agent):
    shop.edit("auth/tokens.py", "sha256", "sha512").commit(
        "Fix logins\n\nShort hashes collided, so we lost users."
    )
    for name in ("make_token", "auth/tokens.py:17-18"):
        assert "- Fix logins. Short hashes collided" in agent("get_symbol", name=name)
    assert "Short hashes collided" in agent("search_mind_palace", query="why sha512")
    assert "collided" not in agent("search_mind_palace", query="sha512")


def test_several_names_callers_further_out_and_traces(agent):
    for names in ("make_token, refund_charge, no_such_name", ["make_token", "refund_charge", "no_such_name"]):
        reply = agent("get_symbol", name=names)
        assert "def make_token" in reply and "def refund_charge" in reply and "no_such_name" in reply
    assert "nothing_1" in agent.refused("get_symbol", name="nothing_1, nothing_2")
    reply = agent("get_symbol", name="make_token", depth=2)
    assert "(log_in)" in reply and "Tests to run" in reply and "def make_token" not in reply
    for end in ("make_token", "*"):
        assert "\n  make_token auth/tokens.py:17" in agent("get_symbol", name="log_in", to=end)
    assert "only one" in agent.refused("get_symbol", name="log_in", to="make_token", depth=1)


def test_a_request_gives_its_handler_and_senders(agent):
    agent.repo.write(APPLICATION)
    reply = agent("get_symbol", name="GET https://example.org/api/pets/7?ids=1,2")
    assert "def show_pet" in reply and "web/pets.js:2" in reply


def test_a_regex_in_one_language_gives_its_total(agent):
    agent.repo.write(
        {f"many/n{n}.{kind}": "marker_1\nmarker_2\n" for n in range(15) for kind in ("py", "js")}
    )
    reply = agent("search_mind_palace", query=r"marker_\d", regex=True, lang="py")
    assert reply.startswith("30 lines in 15 files.\n") and ".js" not in reply
    assert "without lang" in agent("search_mind_palace", query="marker_1", exact=True, lang="go")
