"""Secrets that an older release stored in clear are masked now, and their learnings keep their verdicts."""

import json

import apsw
import pytest

CODE = {
    "db.rs": 'const DB_PASSWORD: &str = "swordfish";\n',
    "db.go": 'package db\n\nfunc Open() {\n\tvar secret string = "swordfish"\n\tpassword := "hunter2"\n}\n',
    "db.py": 'PASSWORD = (\n    "sword"\n    "swordfish"\n)\nPORT = 1\n',
    ".env-prod": "DSN=swordfish\nPORT=80\n",
}
GO = 'func Open() {\n\tvar secret string = "swordfish"\n\tpassword := "[masked]"\n}'
# As release 1.1 wrote them.
ANCHORS = {
    "rust": {"path": "db.rs", "symbol": "DB_PASSWORD", "versions": [{"text": [CODE["db.rs"].strip()]}]},
    "go": {"path": "db.go", "symbol": "Open", "versions": [{"text": GO.split("\n"), "masked": ["f52fbd"]}]},
    "part": {
        "path": "db.py",
        "versions": [{"line": 3, "extent": "range", "text": ['    "swordfish"', ")", "PORT = 1"]}],
    },
    "env": {
        "path": ".env-prod",
        "versions": [{"line": 1, "extent": "range", "text": ["DSN=swordfish", "PORT=80"]}],
    },
}


@pytest.fixture
def palace(repo):
    """A workspace whose memory.db holds those anchors, and a password in each learning and session."""
    with repo.write(CODE).commit().open() as first:
        notes = {name: first.learn(name) for name in ANCHORS}
        first.sessions.start("agent", "goal")
    database = apsw.Connection(str(repo.root / ".palace/memory.db"))
    for name, note in notes.items():
        document = {"id": note.id, "content": f"{name} has DB_PASSWORD=swordfish", "anchors": [ANCHORS[name]]}
        database.execute(
            "UPDATE documents SET json = ? WHERE number = (SELECT number FROM learnings WHERE id = ?)",
            (json.dumps(document), note.id),
        )
    database.execute("UPDATE sessions SET goal = 'Try DB_PASSWORD=swordfish'")
    database.close()
    return repo.open()


def test_they_are_masked_and_fresh_until_a_value_changes(repo, palace):
    learnings = palace.recall(everything=True)
    assert [learning.verdict for learning in learnings] == ["fresh"] * len(ANCHORS)
    shown = repr((learnings, palace.sessions.list(), palace.collect("rust password")))
    shown += palace.learnings.export()
    for learning in learnings:
        palace.learnings.share(learning.id)
        shown += repo.read(f".palace/learnings/{learning.id}.jsonc")
    assert "swordfish" not in shown and "DB_PASSWORD=[masked]" in shown

    repo.write({path: text.replace("swordfish", "tuna") for path, text in CODE.items()})
    assert [palace.learnings.get(old.id).verdict for old in learnings] == ["drifted"] * len(ANCHORS)
