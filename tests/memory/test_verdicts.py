"""What becomes of a learning when its code changes."""

import pytest

from palace_core.index.service import Index
from palace_core.syntax.languages import PARSED, language_of

TOKENS = "auth/tokens.py"
RETRY = """def retry_call(action, attempts):
    for attempt in range(attempts):
        if action(attempt):
            return attempt
"""

# A function `total` whose body holds 41, in each language that has symbols.
SAMPLES = {
    "a.py": "def total(a):\n    return a + 41\n",
    "a.js": "function total(a) {\n  return a + 41;\n}\n",
    "a.ts": "class A {\n  total(a: number) {\n    return a + 41;\n  }\n}\n",
    "a.tsx": "const total = (a: number) => {\n  return <b>{a + 41}</b>;\n};\n",
    "a.go": "package a\n\nfunc total(a int) int {\n\treturn a + 41\n}\n",
    "a.rs": "fn total(a: i32) -> i32 {\n    a + 41\n}\n",
    "a.java": "class A {\n  int total(int a) {\n    return a + 41;\n  }\n}\n",
    "a.kt": "fun total(a: Int): Int {\n    return a + 41\n}\n",
    "a.scala": "object A {\n  def total(a: Int): Int = {\n    a + 41\n  }\n}\n",
    "a.c": "int total(int a) {\n  return a + 41;\n}\n",
    "a.cpp": "int A::total(int a) {\n  return a + 41;\n}\n",
    "a.cs": "class A {\n  int total(int a) {\n    return a + 41;\n  }\n}\n",
    "a.swift": "func total(a: Int) -> Int {\n    return a + 41\n}\n",
    "a.rb": "def total(a)\n  a + 41\nend\n",
    "a.php": "<?php\nfunction total($a) {\n    return $a + 41;\n}\n",
    "a.dart": "int total(int a) {\n  return a + 41;\n}\n",
    "a.ex": "defmodule A do\n  def total(a) do\n    a + 41\n  end\nend\n",
    "a.lua": "function total(a)\n  return a + 41\nend\n",
    "a.hs": "total :: Int -> Int\ntotal a = a + 41\n",
    "a.zig": "fn total(a: i32) i32 {\n    return a + 41;\n}\n",
    "a.sh": "total() {\n  expr $1 + 41\n}\n",
    "a.vue": "<script setup>\nfunction total(a) {\n  return a + 41;\n}\n</script>\n",
    "a.svelte": "<script>\n  function total(a) {\n    return a + 41;\n  }\n</script>\n",
    "a.astro": "---\nfunction total(a) {\n  return a + 41;\n}\n---\n",
    "a.m": "#import <A.h>\nint total(int a) {\n  return a + 41;\n}\n",
    "a.ps1": "function total($a) {\n  return $a * 41\n}\n",
    "a.sql": "-- name: total\nSELECT a + 41 FROM t;\n",
    "a.yml": "total:\n  size: 41\n",
    "a.toml": "[total]\nsize = 41\n",
    "a.json": '{\n  "total": {\n    "size": 41\n  }\n}\n',
    "a.tf": 'variable "total" {\n  default = 41\n}\n',
    "a.proto": "message total {\n  int32 size = 41;\n}\n",
    "a.graphql": "query total {\n  items(first: 41) { id }\n}\n",
    "a.prisma": "model total {\n  size Int @default(41)\n}\n",
    "Dockerfile": "FROM base AS total\nEXPOSE 41\n",
    "Makefile": "total:\n\tsleep 41\n",
    "a.md": "# total\n\nIt is 41 in all.\n",
}


def anchor_of(palace, learning):
    return palace.learnings.get(learning.id).anchors[0]


def test_every_language(repo):
    assert set(map(language_of, SAMPLES)) >= PARSED
    palace = repo.write(SAMPLES).open()
    for path in SAMPLES:
        palace.learn(f"About {path}", anchors=[f"{path}::total"])

    def verdicts_after(old, new):
        repo.write({path: text.replace(old, new) for path, text in SAMPLES.items()})
        return {found.content[6:]: found.verdict for found in palace.recall(everything=True, limit=None)}

    assert verdicts_after(" + ", "  +  ") == dict.fromkeys(SAMPLES, "fresh")
    assert verdicts_after("41", "42") == dict.fromkeys(SAMPLES, "drifted")
    assert verdicts_after("total", "summed") == dict.fromkeys(SAMPLES, "drifted")
    repo.write(dict.fromkeys(SAMPLES, "\n"))
    assert {found.verdict for found in palace.recall(everything=True, limit=None)} == {"orphaned"}


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("import hashlib", "import hashlib\nimport os\n", "fresh"),
        ("sha256", "sha512", "fresh"),
        ("\n", "\r\n", "fresh"),
        (
            "make_token(session.user)",
            "make_token(\n                session.user,  # why\n            )",
            "fresh",
        ),
        (
            'f"Session {session.id} was revoked by its owner"',
            "f'Session {session.id} was revoked by its owner'",
            "fresh",
        ),
        ("            session.token =", "            pass\n        session.token =", "drifted"),
        ("        return session.token", "            return session.token", "drifted"),
        ("    def refresh_token", "    @cached\n    def refresh_token", "drifted"),
    ],
)
def test_only_its_own_behaviour_counts(shop, palace, note, old, new, verdict):
    shop.edit(TOKENS, old, new)
    assert palace.recall("lock")[0].verdict == verdict


def test_a_drift_says_what_changed(shop, palace, note):
    shop.edit(TOKENS, "self.lock", "self.mutex")
    anchor = anchor_of(palace, note)
    assert (anchor.change, anchor.line_start, anchor.line_end) == ("1 line added, 1 removed", 9, 14)
    assert "\n-        with self.lock:\n+        with self.mutex:\n" in anchor.diff
    assert anchor.diff.startswith("@@ -9,6 +9,6 @@")


def test_a_note_on_deleted_code_is_orphaned_every_time(repo):
    palace = repo.write({"src/net.py": RETRY}).commit().open()
    palace.learn("retry lives in net.py")
    repo.write({"src/net.py": None})
    for _ in range(3):
        assert palace.recall("retry") == palace.search("retry").learnings == ()
        assert [found.verdict for found in palace.recall("retry", everything=True)] == ["orphaned"]
    repo.git("checkout", ".")
    assert palace.recall("retry")[0].verdict == "fresh"


@pytest.mark.parametrize(
    ("files", "verdict", "label"),
    [
        ({"b.py": RETRY}, "fresh", "b.py::retry_call"),
        ({"b.py": RETRY.replace("action, ", "action,")}, "fresh", "b.py::retry_call"),
        ({"a.py": RETRY.replace("retry_call", "again")}, "drifted", "a.py::again"),
        ({"b.py": RETRY.replace("retry_call", "again")}, "drifted", "b.py::again"),
        ({"b.py": RETRY.replace("return attempt", "return True")}, "drifted", "b.py::retry_call"),
        ({"b.py": RETRY, "c.py": RETRY}, "orphaned", "a.py::retry_call"),
        ({"b.py": "def retry_call():\n    raise NotImplementedError\n"}, "orphaned", "a.py::retry_call"),
    ],
)
def test_following_a_symbol(repo, files, verdict, label):
    palace = repo.write({"a.py": RETRY}).open()
    learning = palace.learn("Counts from zero", anchors=["retry_call"])
    repo.write({"a.py": "x = 1\n", **files})
    anchor = anchor_of(palace, learning)
    assert (anchor.verdict, anchor.label) == (verdict, label)
    assert anchor.moved_from == (None if verdict == "orphaned" else "a.py::retry_call")


def test_a_twin_that_was_always_there_is_not_where_it_went(repo):
    twin = RETRY.replace("retry_call", "again")
    palace = repo.write({"a.py": RETRY + twin, "b.py": RETRY, "c.py": RETRY + twin}).open()
    symbol = palace.learn("Counts from zero", anchors=["a.py::retry_call"])
    file = palace.learn("Is generated", anchors=["a.py"])
    repo.write({"a.py": None})
    assert anchor_of(palace, symbol).verdict == anchor_of(palace, file).verdict == "orphaned"
    repo.write({"d.py": RETRY + twin})
    assert anchor_of(palace, symbol).path == anchor_of(palace, file).path == "d.py"


def test_a_method_is_followed_when_its_class_is_renamed(shop, palace, note):
    shop.edit(TOKENS, "TokenStore", "Vault")
    anchor = anchor_of(palace, note)
    assert (anchor.verdict, anchor.symbol) == ("fresh", "Vault.refresh_token")


def test_overloads_count_together(repo):
    repo.write(
        {
            "A.java": "class A {\n  int f(int a) { return 1; }\n  int g() { return 2; }\n"
            "  int f() { return 3; }\n}\n"
        }
    )
    palace = repo.open()
    learning = palace.learn("Both are pure", anchors=["A.java:2"])
    repo.edit("A.java", "return 2", "return 4")
    assert anchor_of(palace, learning).verdict == "fresh"
    repo.edit("A.java", "return 3", "return 5")
    assert anchor_of(palace, learning).verdict == "drifted"


def test_a_file_anchor_outlasts_edits_and_a_rename(shop, palace):
    learning = palace.learn("Holds no state", anchors=[TOKENS])
    shop.edit(TOKENS, "sha256", "sha512")
    assert anchor_of(palace, learning).verdict == "fresh"
    (shop.root / TOKENS).rename(shop.root / "billing/keys.py")
    anchor = anchor_of(palace, learning)
    assert (anchor.verdict, anchor.path, anchor.moved_from) == ("fresh", "billing/keys.py", TOKENS)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("debug: true\n\n\nname: shop\n\nworkers:\n  count: 4\n  queue: mail\n", "fresh"),
        ("name: shop\n\nworkers:\n  count: 4  \n  queue: mail\n", "fresh"),
        ("name: shop\n\nworkers:\n  count: 8\n  queue: mail\n", "drifted"),
        ("name: shop\n\nworkers:\n  count: 4\nqueue: mail\n", "drifted"),
        ("name: shop\n", "orphaned"),
        ("", "orphaned"),
    ],
)
def test_a_passage(repo, text, verdict):
    palace = repo.write({"app.yml": "name: shop\n\nworkers:\n  count: 4\n  queue: mail\n"}).open()
    learning = palace.learn("More would starve the database", anchors=["app.yml:4"])
    repo.write({"app.yml": text})
    assert anchor_of(palace, learning).verdict == verdict


def test_a_passage_is_not_mistaken_for_its_copy(repo):
    palace = repo.write({"a.ini": "[one]\n\nsize = 4\n\n[two]\n\nsize = 4\n"}).open()
    learning = palace.learn("At most four", anchors=["a.ini:7"])
    repo.edit("a.ini", "[two]\n\nsize = 4", "[two]\n\nsize = 5")
    assert anchor_of(palace, learning).verdict == "drifted"


@pytest.mark.parametrize(
    "files",
    [
        {TOKENS: b"\0\1\2" * 100},
        {".palace/palace.jsonc": {"guardrails": {"doNotTouchGlobs": ["auth/**"]}}},
    ],
)
def test_a_file_that_is_not_read_gives_unknown(shop, palace, note, files):
    shop.write(files)
    [found] = palace.recall("lock")
    assert (found.verdict, found.anchors[0].diff) == ("unknown", "")
    assert found.anchors[0].change.startswith("the file is not read")


def test_a_syntax_error_orphans_nothing_but_a_comment_does(repo):
    code = "function total(a) {\n  return a + 41;\n}\n"
    palace = repo.write({"a.js": code}).open()
    learning = palace.learn("Off by one", anchors=["total"])
    repo.write({"a.js": "const s = `\n" + code})
    assert anchor_of(palace, learning).verdict in ("unknown", "fresh")
    repo.write({"a.js": f"/*\n{code}*/\n"})
    assert anchor_of(palace, learning).verdict == "orphaned"


def test_several_anchors(shop, palace):
    learning = palace.learn("Mirror images", anchors=["charge_card", "refund_charge"])
    shop.write({"billing/charge.py": None})
    assert palace.learnings.get(learning.id).verdict == "drifted"
    shop.write({"billing/refund.py": None})
    assert palace.learnings.get(learning.id).verdict == "orphaned"


def test_each_branch_has_its_own_verdict(shop, palace, note):
    shop.git("checkout", "-qb", "feature")
    shop.git("mv", TOKENS, "auth/keys.py")
    shop.edit("auth/keys.py", "self.lock", "self.mutex").commit()

    def on(branch):
        shop.git("checkout", "-q", branch)
        anchor = anchor_of(palace, note)
        return anchor.verdict, anchor.path

    assert [on("feature"), on("main"), on("feature")] == [
        ("drifted", "auth/keys.py"),
        ("fresh", TOKENS),
        ("drifted", "auth/keys.py"),
    ]
    palace.learnings.confirm(note.id)
    assert [on("main"), on("feature")] == [("fresh", TOKENS), ("fresh", "auth/keys.py")]


def test_a_function_that_a_conflict_cuts_short_is_not_fresh(shop, palace):
    learning = palace.learn("Cents only", anchors=["charge_card"])
    conflict = "<<<<<<< HEAD\n    audit()\n=======\n    log()\n>>>>>>> other\n"
    shop.write({"billing/charge.py": shop.read("billing/charge.py") + conflict})
    assert anchor_of(palace, learning).verdict != "fresh"


def test_moved_code_is_found_again_without_a_sweep_and_only_while_it_is_the_same(
    shop, palace, note, monkeypatch
):
    shop.git("mv", TOKENS, "auth/keys.py")
    assert anchor_of(palace, note).path == "auth/keys.py"
    with monkeypatch.context() as patch:
        patch.delattr(Index, "refresh")
        assert anchor_of(palace, note).verdict == "fresh"
    shop.edit("auth/keys.py", "self.lock", "self.mutex")
    assert anchor_of(palace, note).verdict == "drifted"


def test_an_orphan_is_fresh_as_soon_as_its_code_is_back_in_any_file(shop, palace, note):
    code = shop.read(TOKENS)
    shop.write({TOKENS: None})
    assert anchor_of(palace, note).verdict == "orphaned"
    shop.write({"billing/refund.py": code})
    assert anchor_of(palace, note).verdict == "fresh"
