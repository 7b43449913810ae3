"""The constants that anchored code reads are part of it."""

import json

import pytest

FETCH = "from config import MAX_RETRIES\n\n\ndef fetch(url):\n    return load(url, MAX_RETRIES)\n"
CONFIG = "MAX_RETRIES = 3\nOTHER = 1\n"

# For each file: its text, an edit that changes what `run` reads, and an edit that does not.
LANGUAGES = {
    "plain.py": (
        "LIMIT = 3\nSPARE = 1\ndef run(x): return load(x, LIMIT)\n",
        ("= 3", "= 30"),
        ("= 1", "= 2"),
    ),
    "lower.py": ("wait = 3\ndef run():\n    return wait\n", ("3", "4"), ("wait = 3", "wait=3  # seconds")),
    "shadow.py": ("A = 1\nB = 5\ndef run(B):\n    return A + B\n", ("A = 1", "A = 2"), ("5", "6")),
    "table.py": (
        'TTL = {\n    "page": 5,\n    "feed": 7,\n}\ndef run():\n    return TTL["page"]\n',
        ("5", "6"),
        ("7", "8"),
    ),
    "auto.py": (
        "class Door(Enum):\n    AJAR = auto()\n    SHUT = auto()\ndef run():\n    return Door.SHUT\n",
        ("    SHUT =", "    WIDE = auto()\n    SHUT ="),
        ("AJAR", "OPEN"),
    ),
    "iota.go": (
        "package p\nconst (\n\tLow Level = iota\n\t_\n\tHigh\n)\nfunc run() Level { return High }\n",
        ("\t_\n", ""),
        ("\tHigh\n", "\t// The top.\n\tHigh\n\tPeak\n"),
    ),
    "roles.ts": (
        "export const ROLES = {\n  admin: 'a',\n  user: 'u',\n} as const;\n"
        "export function run() { return ROLES.admin; }\n",
        ("'a'", "'b'"),
        ("  user:", "  guest: 'g',\n  user:"),
    ),
    "door.ts": (
        "export enum Door { Ajar, Shut }\nexport function run() { return Door.Shut; }\n",
        ("{ Ajar", "{ Wide, Ajar"),
        ("Shut }", "Shut, Bolted }"),
    ),
    "door.c": (
        "#define STEP 2\nenum door { AJAR = 4, SHUT };\nint run(void) { return SHUT * STEP; }\n",
        ("STEP 2", "STEP 3"),
        ("{ AJAR", "{ WIDE, AJAR"),
    ),
    "Door.cs": (
        "enum Gate { Ajar, Shut }\nclass K {\n  Gate run() { return Gate.Shut; }\n}\n",
        ("Ajar,", "Ajar = 5,"),
        ("Ajar", "Open"),
    ),
    "Pool.java": (
        "class Pool {\n  private static final int SIZE = 4;\n  int run() { return SIZE; }\n}\n",
        ("4", "8"),
        ("private", "public"),
    ),
    "pool.rs": (
        "const SIZE: u32 = 4;\nfn run() -> u32 { SIZE }\n",
        ("= 4", "= 8"),
        ("const", "// Workers.\nconst"),
    ),
    "format.rs": ('const A: u8 = 4;\nconst B: u8 = 1;\nfn run() { say!("{A} B") }\n', ("4", "5"), ("1", "2")),
    "wait.py": ("gap = timedelta(4)\ndb = Db(1)\ndef run(): return db, gap\n", ("4", "5"), ("1", "2")),
    "alias.py": ("n = 4\nRows = List[str]\ndef run(r: Rows): return n\n", ("4", "5"), ("List", "list")),
    "wait.sh": ("GAP=4\nSPARE=1\nrun() {\n  sleep $GAP\n}\n", ("4", "5"), ("1", "2")),
    "Cap.java": (
        "class Cap {\n  final int most = 4;\n  int used = 1;\n  int run() { return most - used; }\n}\n",
        ("4", "5"),
        ("1", "2"),
    ),
    "gap.php": (
        "<?php\ndefine('GAP', 4);\ndefine('SPARE', 1);\nfunction run() { return GAP; }\n",
        ("4", "5"),
        ("1", "2"),
    ),
    "Pool.php": (
        "<?php\nclass Pool {\n  const SIZE = 4;\n  const SPARE = 1;\n"
        "  function run() { return self::SIZE; }\n}\n",
        ("4", "8"),
        ("1", "2"),
    ),
}


@pytest.fixture
def fetching(repo):
    """A palace, and its learning on a function that reads a constant of another file."""
    palace = repo.write({"net.py": FETCH, "config.py": CONFIG}).commit().open()
    return palace, palace.learn("Gives up quickly", anchors=["net.py::fetch"]).id


def test_only_a_change_of_a_value_that_is_read_is_a_drift(repo):
    palace = repo.write({path: case[0] for path, case in LANGUAGES.items()}).open()
    for path in LANGUAGES:
        palace.learn(f"About {path}", anchors=[f"{path}::run"])
    for which, verdict in ((2, "fresh"), (1, "drifted")):
        repo.write({path: case[0].replace(*case[which]) for path, case in LANGUAGES.items()})
        found = {note.anchors[0].path: note.verdict for note in palace.recall(everything=True, limit=None)}
        assert found == dict.fromkeys(LANGUAGES, verdict)


def test_a_constant_of_another_file_shows_its_diff_and_its_commit_wherever_the_learning_is(repo, fetching):
    palace, note = fetching
    palace.learnings.share(note)
    repo.commit()
    assert palace.learnings.counts().by_verdict["fresh"] == 1
    assert palace.learnings.about("config.py") == ()
    repo.edit("config.py", "3", "30").commit("Try harder")
    [anchor] = palace.learnings.get(note).anchors
    assert anchor.diff == "@@ -1,1 +1,1 @@ config.py::MAX_RETRIES\n-MAX_RETRIES = 3\n+MAX_RETRIES = 30"
    assert (anchor.change, anchor.minor_kinds) == ("the constant MAX_RETRIES changed", ())
    assert [commit.subject for commit in anchor.commits] == ["Try harder"]
    assert palace.learnings.counts().by_verdict["drifted"] == 1
    assert [found.id for found in palace.learnings.about("config.py")] == [note]
    assert [found.id for found in palace.review("HEAD~1..HEAD").learnings] == [note]
    assert not palace.learnings.verify("HEAD~1").fresh
    assert palace.learnings.confirm(note).verdict == "fresh"
    repo.edit("config.py", "30", "3")  # as on another branch
    assert palace.learnings.get(note).verdict == "fresh"


def test_a_constant_is_followed_by_the_import_that_names_it(repo, fetching):
    palace, note = fetching
    repo.write({"limits.py": "MAX_RETRIES = 9\n"})
    assert palace.learnings.get(note).verdict == "fresh"
    repo.edit("net.py", "config", "limits")
    assert "+MAX_RETRIES = 9" in palace.learnings.get(note).anchors[0].diff
    repo.write({"limits.py": CONFIG, "config.py": None})
    assert palace.learnings.get(note).verdict == "fresh"
    repo.write({"limits.py": "OTHER = 1\n"})
    assert palace.learnings.get(note).anchors[0].change == "the constant MAX_RETRIES is gone"
    assert palace.learnings.confirm(note).verdict == "fresh"


def test_a_minor_edit_beside_a_changed_constant_is_not_minor(repo, fetching):
    palace, note = fetching
    repo.edit("net.py", "fetch(url)", "fetch(url: str)")
    assert palace.learnings.get(note).minor
    repo.edit("config.py", "3", "4")
    learning = palace.learnings.get(note)
    assert (learning.minor, learning.anchors[0].added) == (False, 2)


def test_a_learning_on_an_iota_drifts_when_it_shifts(repo):
    palace = repo.write({"a.go": LANGUAGES["iota.go"][0]}).open()
    note = palace.learn("Stored in the database", anchors=["a.go::High"]).id
    repo.edit("a.go", "\t_\n", "")
    assert palace.learnings.get(note).anchors[0].diff.endswith("+\tHigh  (= iota, where iota is 1)")


@pytest.mark.parametrize("extra", [{}, {"setting": "function"}], ids=["1.0", "1.1"])
def test_an_older_anchor_keeps_its_verdict_and_gains_its_constants_when_confirmed(repo, extra):
    version = {"text": FETCH.splitlines()[3:], **extra}
    shared = {"content": "Holds", "anchors": [{"path": "net.py", "symbol": "fetch", "versions": [version]}]}
    palace = (
        repo.write({"net.py": FETCH, "config.py": CONFIG, ".palace/learnings/old.jsonc": shared})
        .commit()
        .open()
    )
    repo.edit("config.py", "3", "4")
    assert palace.learnings.get("old").verdict == "fresh"
    palace.learnings.confirm("old")
    [version] = json.loads(repo.read(".palace/learnings/old.jsonc"))["anchors"][0]["versions"]
    assert version["setting"] and version["constants"][0]["text"] == ["MAX_RETRIES = 4"]
    repo.edit("config.py", "4", "5")
    assert palace.learnings.get("old").verdict == "drifted"


def test_a_secret_constant_is_masked_and_its_change_is_a_drift(repo):
    code = 'DB_PASSWORD = "tr0ub4dor&3xyz"\ndef connect():\n    return dial(DB_PASSWORD)\n'
    palace = repo.write({"db.py": code}).open()
    note = palace.learn("Needs the tunnel", anchors=["connect"]).id
    assert "tr0ub4dor" not in palace.learnings.export()
    repo.edit("db.py", "3xyz", "4xyz")
    assert palace.learnings.get(note).verdict == "drifted"


@pytest.mark.parametrize("hidden", ["untracked", "guarded"])
def test_a_constant_of_a_private_file_is_not_shared(repo, hidden):
    palace = repo.write({"net.py": FETCH}).commit().write({"config.py": "MAX_RETRIES = 31337\n"}).open()
    note = palace.learn("Gives up quickly", anchors=["fetch"]).id
    assert "31337" in palace.learnings.export()
    if hidden == "guarded":
        repo.write({".palace/palace.jsonc": {"guardrails": {"doNotTouchGlobs": ["config.py"]}}}).commit()
        assert "31337" not in palace.learnings.export()
    assert palace.learnings.share(note).verdict == "fresh"
    assert "31337" not in repo.read(f".palace/learnings/{note}.jsonc")


@pytest.mark.parametrize(
    ("export", "importing"),
    [
        ("export default", 'import config from "./config";'),
        ("module.exports =", 'const config = require("./config");'),
    ],
)
def test_a_value_that_is_exported_without_a_name_is_a_constant(repo, export, importing):
    config = f"// Limits.\n{export} {{\n  retries: 3,\n  spare: 1,\n  log(line) {{ say(line); }},\n}};\n"
    code = "function run() { return load(config.retries); }\nfunction all() { return load(config); }\n"
    palace = repo.write({"config.js": config, "net.js": f"{importing}\n{code}"}).open()
    note, other = (palace.learn(name, anchors=[f"net.js::{name}"]).id for name in ("run", "all"))
    repo.edit("config.js", "spare: 1", "spare: 2").edit("config.js", "say(", "shout(")
    assert [palace.learnings.get(found).verdict for found in (note, other)] == ["fresh", "fresh"]
    repo.write({"limits.js": repo.read("config.js"), "config.js": None}).edit(
        "net.js", "./config", "./limits"
    )
    assert palace.learnings.get(note).verdict == "fresh"
    repo.edit("limits.js", "retries: 3", "retries: 30")
    [anchor] = palace.learnings.get(note).anchors
    assert anchor.diff == "@@ -3,1 +3,1 @@ limits.js::default\n-retries: 3\n+retries: 30"
    assert palace.learnings.confirm(note).verdict == "fresh"
