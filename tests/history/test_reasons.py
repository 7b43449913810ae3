"""Reasons: what commits, decisions, instructions and comments say about today's code."""

import threading

import pytest

from palace_core import NotFoundError
from palace_core.reasons.by_place import ReasonFinder
from tests.support import Repo

MAIL = """import smtplib


def send_mail(message):
    connection = smtplib.SMTP("mail.internal", port=25)
    connection.send_message(message)
    connection.quit()


def count_words(text):
    return len(text.split())
"""
FIX = "Fix mail that never left (#12)\n\nThe hosting provider blocks port 25, so we relay through 2525."
GUARD = "    if not message.recipients:\n        return None\n"


@pytest.fixture
def mail(repo):
    repo.write({"mail.py": MAIL, "other.py": "import os\n"}).commit("Add mail")
    return repo.edit("mail.py", "port=25", "port=2525").commit(FIX)


def said(reasons):
    return [(reason.kind, reason.path, reason.line) for reason in reasons]


def test_a_reasons_link_follows_a_remote_that_is_added_later(mail):
    palace = mail.open()
    assert palace.symbol("send_mail").reasons[0].link == "#12"
    mail.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    assert palace.symbol("send_mail").reasons[0].link == "https://github.com/acme/shop/pull/12"


def test_a_fix_explains_its_line_wherever_that_moves_and_no_longer(mail):
    mail.git("remote", "add", "origin", "https://me:token@github.com/acme/shop.git")
    palace = mail.open()
    [reason] = palace.symbol("send_mail").reasons
    assert (reason.mark, reason.line, reason.author, reason.link) == (
        "fix",
        5,
        "test",
        "https://github.com/acme/shop/pull/12",
    )
    assert reason.commit == mail.git("rev-parse", "HEAD").strip() and "blocks port 25" in reason.text
    assert palace.symbol("count_words").reasons == ()

    sender, _, counter = mail.read("mail.py").partition("def count_words")
    mail.write({"mail.py": f"def count_words{counter}", "other.py": f"import os\n{sender}"}).commit("Split")
    mail.edit(
        "other.py", '("mail.internal", port=2525)', "(\n        'mail.internal',\n        port=2525,\n    )"
    )
    mail.commit("Tidy up")
    for found in (
        palace.recall("why do we use port 2525"),
        palace.recall("hosting provider"),
        palace.recall(at="other.py"),
    ):
        assert [(one.commit, one.path) for one in found.reasons] == [(reason.commit, "other.py")]
        assert 6 <= found.reasons[0].line <= 8

    mail.edit("other.py", "2525", "587")
    assert palace.symbol("send_mail").reasons == palace.recall("hosting provider").reasons == ()


@pytest.mark.parametrize(
    "message",
    [
        "Update mail.py",
        "fix: mail",
        "Add a timeout\n\n- Add a timeout to send_mail\n- Update the connection\n\nSigned-off-by: A <a@b.c>",
        "Bump smtplib from 1.2 to 1.3\n\nThis release fixes a crash because the connection leaked.",
        "Fix lint errors when sending a message",
    ],
)
def test_a_message_that_explains_nothing_is_no_reason(repo, message):
    repo.write({"mail.py": MAIL}).commit("Start").edit("mail.py", "port=25", "timeout=9").commit(message)
    assert repo.open().symbol("send_mail").reasons == ()


def test_a_sweeping_commit_explains_only_the_lines_that_it_speaks_of(repo):
    files = {f"part{number}.py": f"def part{number}():\n    return {number} * 1000\n" for number in range(9)}
    repo.write({"a.py": ""}).commit("Start").write({**files, "mail.py": MAIL})
    palace = repo.commit(
        "Rework\n\nThe SMTP connection has to quit, because the mail server counts them."
    ).open()
    assert (len(palace.reasons(at="send_mail").reasons), palace.reasons(at="part3").reasons) == (1, ())


def test_decisions_instructions_and_comments(mail):
    comments = (
        "    # Send the message.\n    # quit(message)\n\n    # Never retry: the relay would send it twice.\n"
    )
    mail.edit("mail.py", "    connection.send_", f"{comments}    connection.send_").write(
        {
            "docs/adr/0001-relay.md": "# Relay\n\nMail uses `send_mail`,\nbecause of bounces.\n",
            "docs/adr/0002-old.md": "# Old\n\nStatus: superseded\n\nNever call `send_mail` twice.\n",
            "AGENTS.md": "- `send_mail`: sends mail\n- Never call `send_mail` from a request handler.\n",
        }
    )
    palace = mail.commit("Write it down").open()
    reasons = palace.symbol("send_mail").reasons
    assert sorted(said(reasons)) == [
        ("comment", "mail.py", 9),
        ("commit", "mail.py", 5),
        ("decision", "docs/adr/0001-relay.md", 3),
        ("instruction", "AGENTS.md", 2),
    ]
    assert all(reason.author == "test" and reason.date for reason in reasons)
    assert said(palace.recall("bounces").reasons) == [("decision", "docs/adr/0001-relay.md", 3)]
    assert said(palace.recall("retry", at="mail.py").reasons) == [("comment", "mail.py", 9)]
    for source in ("mail.py:9", "docs/adr/0001-relay.md:3"):
        assert palace.learn_reason(source).anchors[0].path == "mail.py"


def test_without_git_comments_are_still_reasons(tmp_path):
    with Repo(tmp_path / "plain", git=False) as folder:
        folder.write({"a.py": "def wait():\n    sleep(2)  # because the device needs time to settle\n"})
        report = folder.open().symbol("wait")
        assert (
            said(report.reasons) == [("comment", "a.py", 2)] and "no git history" in report.history_notes[0]
        )


def test_one_action_turns_a_reason_into_a_learning(mail):
    palace = mail.open()
    [reason] = palace.reasons(at="mail.py:5").reasons
    assert palace.recall() == ()
    learned = mail.json("learn", "--reason", reason.source)
    assert "blocks port 25" in learned["content"] and reason.source in learned["content"]
    assert [(one["line_start"], one["line_end"]) for one in learned["anchors"]] == [(5, 5)]
    assert palace.learn_reason(reason).repeated
    mail.edit("mail.py", "2525", "587")
    assert palace.recall()[0].verdict == "drifted"
    with pytest.raises(NotFoundError, match="not a reason"):
        palace.learn_reason(reason.source)


def test_a_route_has_its_handlers_reasons_and_history(repo):
    app = 'from flask import Flask\napp = Flask("a")\n\n\n'
    app += '@app.get("/pets")\ndef pets():\n    return load(limit=0)\n'
    repo.write({"app.py": app}).commit("Start").edit("app.py", "=0", "=500")
    palace = repo.commit("Cap the list, because large shelters timed out").open()
    assert said(palace.recall(at="GET /pets").reasons) == [("commit", "app.py", 7)]
    assert len(palace.history("/pets")) == 2


def test_messages_are_masked_and_printed_as_text(mail):
    token = "ghp_" + "a1B2" * 9
    mail.edit("mail.py", "connection.quit()", "connection.close(force=True)")
    mail.commit(f"Fix the hang\n\nIt hung because [red]{token}\x1b[2J was refused.")
    shown = mail.run("recall", "--at", "send_mail").stdout
    assert "[red][masked]" in shown and "\x1b" not in shown and "blocks port 25" in shown


def test_a_server_does_not_wait_for_slow_history(mail, monkeypatch):
    palace, go_on, at = mail.open(max_wait=0.05), threading.Event(), ReasonFinder.at
    palace.scan()
    monkeypatch.setattr(ReasonFinder, "at", lambda *arguments: go_on.wait() and at(*arguments))
    assert "still being read" in palace.symbol("send_mail", refresh=False).history_notes[0]
    go_on.set()
    while not (report := palace.symbol("send_mail", refresh=False)).reasons:
        assert "still being read" in report.history_notes[0]


@pytest.mark.parametrize(
    ("old", "new", "undone"),
    [
        ("2525", "25", ["Fix mail that never left (#12)"]),
        (GUARD, "", ["Fix a crash when there are no recipients"]),
        ("not message.recipients", "not message.recipients or message.is_draft", []),
        ("mail.internal", "relay.internal", []),
        ("port=2525", "\n        port=2525,\n    ", []),
        ("    connection.quit()\n", "", []),
    ],
)
def test_a_review_warns_of_an_undone_fix_and_fails_no_check(mail, old, new, undone):
    mail.edit("mail.py", "    connection = ", f"{GUARD}    connection = ")
    mail.commit("Fix a crash when there are no recipients").edit("mail.py", old, new)
    review = mail.open().review("HEAD")
    assert ([one.reason.text.split("\n")[0] for one in review.undone_fixes], review.fresh) == (undone, True)


def test_a_fix_that_moves_to_another_file_is_not_undone_but_a_deleted_one_is(mail):
    palace, text = mail.open(), mail.read("mail.py")
    mail.write({"mail.py": "import os\n", "other.py": text})
    assert palace.review("HEAD").undone_fixes == ()
    mail.write({"mail.py": None, "other.py": "import os\n"}).commit("Drop mail")
    done = mail.run("review", "HEAD~1..HEAD", "--check")
    assert done.returncode == 0 and "blocks port 25" in done.stdout


def test_the_quick_check_uses_only_history_that_was_read(mail):
    palace = mail.open()
    palace.scan()
    mail.edit("mail.py", "2525", "25")
    assert palace.undone_fixes("mail.py", read_history=False) is None
    [warning] = palace.undone_fixes("mail.py")
    assert palace.undone_fixes("mail.py", read_history=False) == (warning,)
    assert (warning.line, "port=2525" in warning.text) == (5, True)


def test_a_pack_has_the_reasons_for_its_code(mail):
    palace = mail.open()
    pack = palace.context("change how mail is sent")
    assert said(pack.reasons) == [("commit", "mail.py", 5)] and "blocks port 25" in pack.markdown
    mail.edit("mail.py", "2525", "25")
    assert "takes away `connection = " in palace.context(diff="HEAD").markdown
