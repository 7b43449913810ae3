"""What an anchor covers: a block, a typed range or a folder, and code that is not checked out."""

import json

import pytest

from palace_core import InputError
from tests.support import Repo

ROUTES = "app.get('/pets', (req, res) => {\n  const pets = load();\n\n  res.json(pets);\n});\n"
SETUP = "import os\n\nregister(\n    name='shop',\n\n    debug=False,\n)\nrun()\n"
COMPOSE = "services:\n  web:\n    image: shop\n\n    user: app\n  db:\n    image: postgres\n"
PAY = """def pay(order):
    check(order)
    with lock:
        total = order.price * order.count
        total -= order.discount
        charge(order.card, total)
    notify(order.owner)
    return order
"""


def after(repo, path, text, at, changed):
    palace = repo.write({path: text}).open()
    learning = palace.learn("Holds", anchors=[f"{path}:{at}"])
    assert learning.verdict == "fresh"
    assert changed != text
    repo.write({path: changed})
    return palace.learnings.get(learning.id).anchors[0]


@pytest.mark.parametrize(
    ("path", "text", "line", "old", "new", "verdict"),
    [
        ("routes.js", ROUTES, 1, "json(pets)", "json([])", "drifted"),
        ("q.sql", "DELETE FROM t\nWHERE a = 1\n", 2, "= 1\n", "= 1\nOR true\n", "drifted"),
        ("q.sql", "DELETE FROM t\nWHERE a = 1;\n", 2, "= 1;\n", "= 1;\nSELECT 1;\n", "fresh"),
        ("c.yml", COMPOSE, 3, "app\n", "app\n\n    privileged: true\n", "drifted"),
        ("c.yml", COMPOSE, 3, "postgres", "mysql", "fresh"),
        ("c.yml", COMPOSE, 2, "services:", "retired:", "drifted"),
        ("setup.py", SETUP, 4, "False", "True", "drifted"),
        ("setup.py", SETUP, 4, "'shop',\n", '"shop",  # why', "fresh"),
        ("setup.py", SETUP, 4, "run()", "stop()", "fresh"),
        ("setup.py", SETUP, 8, "run()", "if ready:\n    run()", "drifted"),
        ("a.js", "start(1);\nstop(2);\n", 1, "start(1);", "start(1)\n  .then(go);", "drifted"),
        ("a.js", "start(1);\nstop(2);\n", 1, "start(1);", "/*\nstart(1);\n*/", "drifted"),
        ("a.js", "use(a, 1);\nuse(b, 1);\nuse(c, 1);\n", 2, "use(b, 1);\n", "", "orphaned"),
        ("a.vue", '<template>\n  <a\n    href="/"\n  >go</a>\n</template>\n', 3, "go", "stop", "drifted"),
    ],
)
def test_a_line_means_its_whole_statement_or_block(repo, path, text, line, old, new, verdict):
    assert after(repo, path, text, line, text.replace(old, new)).verdict == verdict


@pytest.mark.parametrize(
    ("old", "new", "verdict", "lines"),
    [
        ("    check(order)\n", "", "fresh", (3, 5)),
        ("pay(order)", "pay(order, now)", "fresh", (4, 6)),
        ("notify(", "tell(", "fresh", (4, 6)),
        ("card, total)", "card,\n               total)", "fresh", (4, 7)),
        ("        total -=", "        audit(total)\n        total -=", "drifted", (4, 7)),
        ("        charge(order.card, total)\n", "", "drifted", (4, 5)),
        ("with lock:", "if False:", "drifted", (4, 6)),
    ],
)
def test_a_range_is_kept_as_typed(repo, old, new, verdict, lines):
    anchor = after(repo, "pay.py", PAY, "4-6", PAY.replace(old, new))
    assert (anchor.verdict, anchor.extent, (anchor.line_start, anchor.line_end)) == (verdict, "range", lines)


@pytest.mark.parametrize(("changed", "verdict"), [(0, "fresh"), (1, "drifted")])
def test_a_range_is_not_mistaken_for_its_copy(repo, changed, verdict):
    functions = [PAY, PAY.replace("pay", "pay_later").replace("notify", "queue").replace(" * ", "*")]
    text = "".join(functions)
    functions[changed] = functions[changed].replace("-=", "+=")
    anchor = after(repo, "pay.py", text, "12-14", "".join(functions))
    assert (anchor.verdict, anchor.line_start) == (verdict, 12)


def test_a_block_is_followed_to_another_file_and_confirmed_as_a_block(repo):
    palace = repo.write({"setup.py": SETUP}).open()
    learning = palace.learn("Never debug", anchors=["setup.py:4"])
    assert learning.anchors[0].coverage == "setup.py, the block at lines 3-7"
    repo.write({"setup.py": None, "app.py": SETUP.replace("False", "True")})
    assert palace.learnings.get(learning.id).anchors[0].change.startswith("moved from setup.py; 1 line")
    assert palace.learnings.confirm(learning.id).anchors[0].coverage == "app.py, the block at lines 3-7"
    repo.edit("app.py", ")\nrun", ").start()\nrun")
    assert palace.learnings.get(learning.id).verdict == "drifted"


def test_a_member_is_judged_without_the_others_on_its_line(repo):
    palace = repo.write({"a.rs": "pub enum Door { Ajar = 1, Bolted = 2 }\n"}).open()
    learning = palace.learn("Stored in the database", anchors=["a.rs::Door.Bolted"])
    repo.edit("a.rs", "Ajar", "Open")
    assert palace.learnings.get(learning.id).verdict == "fresh"
    repo.edit("a.rs", "2", "3")
    assert palace.learnings.get(learning.id).verdict == "drifted"


def test_a_folder(shop, palace):
    learning = palace.learn("Nothing here may log", anchors=["auth"])
    assert learning.anchors[0].coverage == "the folder auth/"
    on_file = palace.learn("Has no state", anchors=["auth/login.py"])
    assert palace.learnings.about("auth/login.py") == (on_file, learning)
    assert {one.id for one in palace.recall(at="auth")} == {learning.id, on_file.id}
    assert palace.learnings.about("billing/charge.py") == ()

    shop.git("mv", "auth", "identity")
    shop.write({".gitignore": "*.pyc\n", "auth/login.pyc": "left behind"})
    anchor = palace.learnings.get(learning.id).anchors[0]
    assert (anchor.verdict, anchor.label, anchor.moved_from) == ("fresh", "identity/", "auth")
    assert learning.id in [one.id for one in palace.learnings.about("identity/tokens.py")]
    shop.git("rm", "-rqf", "identity")
    assert palace.learnings.get(learning.id).anchors[0].change == "the folder is gone"


def assert_unknown_and_kept(palace, learning, reason):
    edited = palace.learnings.edit(learning.id, "Reworded")
    assert edited.verdict == "unknown"
    assert [reason in anchor.change for anchor in edited.anchors] == [
        False,
        *[True] * len(edited.anchors[1:]),
    ]
    assert len(edited.anchors) == len(learning.anchors)
    palace.learnings.share(learning.id)
    assert palace.learnings.verify().fresh


def test_a_sparse_checkout(shop, palace):
    learning = palace.learn("Cents", anchors=["log_in", "charge_card", "billing/refund.py", "billing"])
    shop.git("status")  # the shop is a copy, and git keeps files whose times it has not seen
    shop.git("sparse-checkout", "set", "auth", ".palace")
    assert_unknown_and_kept(palace, learning, "sparse checkout")
    with pytest.raises(InputError, match="sparse checkout"):
        palace.learn("Other", anchors=["billing/refund.py"])


def test_a_submodule_that_is_not_checked_out(shop, palace, tmp_path):
    Repo(tmp_path / "library").write({"src/pay.py": PAY}).commit()
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(tmp_path / "library"), "lib")
    learning = shop.commit().open().learn("Locks", anchors=["log_in", "lib/src/pay.py::pay"])
    shop.git("submodule", "deinit", "-q", "lib")
    assert_unknown_and_kept(palace, learning, "submodule")


def test_an_lfs_pointer(shop, palace):
    learning = palace.learn("Cents", anchors=["log_in", "charge_card", "billing/charge.py:1-2"])
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 70\n"
    shop.write({"billing/charge.py": pointer})
    assert_unknown_and_kept(palace, learning, "LFS")


def test_a_symbol_that_release_1_1_stored_by_name_and_line_is_still_that_symbol(repo):
    version = {"line": 2, "text": ["-- name: purge", "DELETE FROM t;"]}
    shared = {
        "content": "Run at night",
        "anchors": [{"path": "q.sql", "name": "purge", "versions": [version]}],
    }
    palace = repo.write(
        {"q.sql": "\n-- name: purge\nDELETE FROM t;\n", ".palace/learnings/a.jsonc": shared}
    ).open()
    [anchor] = palace.learnings.get("a").anchors
    assert (anchor.label, anchor.verdict) == ("q.sql::purge", "fresh")
    repo.edit("q.sql", "FROM t", "FROM u")
    assert palace.learnings.confirm("a").verdict == "fresh"
    [written] = json.loads(repo.read(".palace/learnings/a.jsonc"))["anchors"]
    assert ["line" in version for version in written["versions"]] == [True, False]
    assert repo.open().learnings.get("a").anchors[0].label == "q.sql::purge"


@pytest.mark.parametrize(
    ("path", "text", "anchor"),
    [
        (
            "a.cs",
            "namespace N {\nclass A {\nint f() => 1;\n}\n}\n",
            {"symbol": "A.f", "text": ["int f() => 1;"]},
        ),
        ("q.sql", "-- name: q\nSELECT 1\n\nFROM t;\n", {"line": 1, "text": ["-- name: q", "SELECT 1"]}),
    ],
)
def test_an_anchor_of_the_first_release_keeps_its_meaning(repo, path, text, anchor):
    shared = {"content": "Holds", "anchors": [{"versions": [{"path": path, **anchor}]}]}
    palace = repo.write({path: text, ".palace/learnings/old.jsonc": shared}).open()
    repo.write({path: text.replace("FROM t", "FROM u") + "\n"})
    [found] = palace.learnings.get("old").anchors
    assert (found.verdict, found.moved_from) == ("fresh", None)
    repo.edit(path, "1", "2")
    assert palace.learnings.get("old").verdict == "drifted"
    assert palace.learnings.confirm("old").verdict == "fresh"


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        (
            "books.ts",
            "export const books = router({ late: query(() => { return 1 }), b: query(() => 7) })\n",
            "late",
        ),
        ("pets.js", "module.exports = { late() { return 1 },\n  b() { return 7 } }\n", "late"),
        (
            "Cart.vue",
            "<script>export default { methods: { late() { return 1 }, b: () => 7 } }</script>\n",
            "late",
        ),
        ("disc.h", "struct Disc : Shape<7> { double late() const { return 1; } };\n", "late"),
        ("Ticket.kt", "class Ticket(a: Int = 7) { companion object { fun late() = 1 } }\n", "late"),
        ("Late.kt", "class Late { fun of() = 1 }\nval b = 7\n", "Late"),
    ],
)
def test_a_symbol_that_shares_its_line_is_judged_by_its_own_code(tmp_path, path, text, name):
    with Repo(tmp_path, git=False) as repo:
        spread = text.replace("{ ", "{\n  ").replace(" }", "\n}").replace("}), ", "}),\n")
        palace = repo.write({path: text}).open()
        learning = palace.learn("Holds", anchors=[f"{path}::{name}"])
        for changed, verdict in (
            (spread, "fresh"),
            (text.replace("7", "8"), "fresh"),
            (text.replace("1", "2"), "drifted"),
        ):
            repo.write({path: changed})
            assert palace.learnings.get(learning.id).verdict == verdict, changed
