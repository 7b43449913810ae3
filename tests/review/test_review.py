"""`palace review`: what a range touches, and what it puts in doubt."""

import pytest

from tests.review.test_ranges import clone
from tests.support import Repo

TOKEN = "auth/tokens.py::make_token"


@pytest.fixture
def branch(shop):
    shop.write({"AGENTS.md": "# Rules\n\nOnly `make_token` makes tokens.\nRefunds: `billing/refund.py`.\n"})
    shop.commit().git("switch", "-qc", "feature")
    return shop


def changes(review):
    return [(symbol.change, symbol.name) for symbol in review.symbols if symbol.name]


def contents(learnings):
    return [learning.content for learning in learnings]


def test_a_branch_with_its_uncommitted_and_untracked_work(branch):
    branch.edit("auth/tokens.py", "make_token(user)", "make_token(user, salt)").commit()
    branch.edit("billing/charge.py", "    return", "    # as the bank wants it\n    return")
    review = branch.write({"a_new.py": "class Page:\n    def show(self):\n        pass\n"}).open().review()
    assert changes(review) == [("signature", "make_token"), ("added", "Page"), ("cosmetic", "charge_card")]
    assert [(file.path, file.status) for file in review.changed] == [
        ("auth/tokens.py", "modified"),
        ("a_new.py", "added"),
        ("billing/charge.py", "modified"),
    ]
    assert review.symbols[0].diff == "@@ -17,1 +17,1 @@\n-def make_token(user):\n+def make_token(user, salt):"
    assert [(one.path, one.line) for one in review.mentions] == [("AGENTS.md", 3)]
    assert review.fresh and review == branch.open().review()


def test_callers_that_were_not_touched_and_the_tests_that_reach_them(branch):
    branch.edit("auth/tokens.py", "make_token(user)", "make_token(user, salt)")
    review = branch.edit("auth/tokens.py", "(session.user)", "(session.user, 1)").open().review()
    assert [(one.path, one.symbol, one.of) for one in review.callers] == [("auth/login.py", "log_in", TOKEN)]
    assert [test.path for test in review.tests] == ["tests/test_login.py"]


def test_a_rename_that_leaves_a_caller_behind_comes_first(branch):
    branch.edit("billing/charge.py", "cents}", "cents + 1}").edit(
        "auth/tokens.py", "make_token", "mint_token"
    )
    shown = branch.run("review").stdout
    assert shown.index("renamed  mint_token") < shown.index("charge_card")
    assert "auth/login.py:7  log_in  may still use make_token" in shown


def test_a_file_moved_without_git_is_a_rename_and_its_importers_are_named(branch):
    review = (
        branch.write({"auth/keys.py": branch.read("auth/tokens.py"), "auth/tokens.py": None}).open().review()
    )
    assert [(one.status, one.moved_from) for one in review.changed] == [("renamed", "auth/tokens.py")]
    assert {caller.path for caller in review.callers} == {"auth/login.py"}


def test_check_fails_only_for_what_this_range_broke(shop):
    palace = shop.write({"NOTES.md": "See `docs/deploying.md`.\n"}).commit().open()
    palace.learn("Tokens are not salted", anchors=[TOKEN])
    palace.learn("Revoked sessions raise", anchors=["auth/tokens.py::TokenStore.refresh_token"])
    shop.edit("auth/tokens.py", "sha256", "sha384").write({"docs/deploying.md": None}).commit()
    shop.git("switch", "-qc", "feature")
    review = shop.edit("auth/tokens.py", "sha384", "sha512").commit().open().review()
    assert (review.fresh, review.docs, contents(review.already_drifted)) == (
        True,
        (),
        ["Tokens are not salted"],
    )
    assert shop.run("review", "--check").returncode == 0

    shop.edit("auth/tokens.py", "if session.revoked", "if not session.live")
    assert contents(palace.review().learnings) == ["Revoked sessions raise"]
    assert (shop.run("review", "--check").returncode, shop.run("review").returncode) == (1, 0)


def test_a_learning_that_was_shared_and_then_broken_on_the_branch(branch):
    palace = branch.edit("auth/tokens.py", "sha256", "sha384").open()
    palace.learnings.share(palace.learn("It is SHA-384", anchors=[TOKEN]).id)
    assert branch.commit().open().review().fresh
    assert contents(branch.edit("auth/tokens.py", "sha384", "md5").open().review().learnings) == [
        "It is SHA-384"
    ]


def test_a_learning_whose_code_had_moved_before_the_range(shop):
    palace = shop.open()
    palace.learn("Tokens are not salted", anchors=[TOKEN])
    shop.git("mv", "auth/tokens.py", "auth/keys.py")
    shop.commit().edit("auth/keys.py", "sha256", "sha512")
    assert contents(palace.review("HEAD").learnings) == ["Tokens are not salted"]


def test_broken_docs_come_with_their_commit(branch):
    commit = branch.write({"billing/refund.py": None}).commit().git("rev-parse", "HEAD").strip()
    review = branch.commit().open().review()
    assert [(one.text, one.status, one.commit) for one in review.docs] == [
        ("billing/refund.py", "gone", commit)
    ]
    assert (review.fresh, changes(review)) == (False, [("removed", "refund_charge")])


def test_a_range_that_is_not_checked_out_is_read_from_git(branch):
    palace = branch.open()
    shared = palace.learnings.share(palace.learn("Charges are in cents", anchors=["billing/charge.py:2"]).id)
    palace.learn("Tokens are not salted", anchors=[TOKEN])
    branch.commit().git("branch", "-f", "main")
    branch.edit("auth/tokens.py", "sha256", "sha512").edit("billing/charge.py", "cents}", "int(cents)}")
    palace.learnings.confirm(shared.id)
    branch.write({"billing/refund.py": None}).commit().git("switch", "-q", "main")
    review = branch.edit("auth/login.py", "empty", "no").open().review("main..feature")
    assert sorted(changes(review)) == [
        ("modified", "charge_card"),
        ("modified", "make_token"),
        ("removed", "refund_charge"),
    ]
    assert contents(review.learnings) == ["Tokens are not salted"]
    assert [one.text for one in review.docs] == ["billing/refund.py"]
    assert "not checked out" in review.notes[0]
    assert "auth/login.py" not in [caller.path for caller in review.callers]


def test_secrets_and_guarded_files_stay_out_of_the_diffs(branch):
    guarded = {".palace/palace.jsonc": {"guardrails": {"doNotTouchGlobs": ["private/**"]}}}
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    branch.write(guarded | {"private/a.py": "hidden = 1\n", "b.py": f'TOKEN = "{key}"\n'}).commit()
    shown = (
        branch.write({"private/a.py": None, "b.py": "TOKEN = None\n"}).run("review", "HEAD", "--json").stdout
    )
    assert "private/a.py" in shown and "+TOKEN = None" in shown
    assert "hidden" not in shown and key not in shown


def test_names_and_text_stay_text_in_both_formats(branch):
    name = "a,b:%`x`.py"
    palace = branch.write({name: "def fee():\n    return 1\n"}).commit().open()
    palace.learn("@all `x` <img src=x>\n::error::100%", anchors=[f"{name}::fee"])
    branch.write({name: "def fee():\n    return 2\n"})
    comment = branch.run("review", "HEAD", "--format=markdown").stdout
    assert "- `` @all `x` <img src=x> ``\n  - `::error::100%`\n" in comment
    annotation, summary = branch.run("review", "HEAD", "--format=github").stdout.splitlines()
    assert annotation.startswith("::error file=a%2Cb%3A%25`x`.py,line=1,title=Learning ")
    assert "::@all `x` <img src=x>%0A::error::100%25%0A" in annotation
    assert summary.startswith("Reviewed: 1 file")


def test_before_the_first_commit_every_file_is_new(repo):
    review = repo.write(Repo.SHOP).open().review()
    assert {file.status for file in review.changed} == {"added"}
    assert "no commits yet" in review.notes[0]


def test_bad_input_names_the_cause(shop, tmp_path):
    plain = Repo(tmp_path / "plain", git=False).write({"a.py": "x = 1\n"})
    shallow = clone(shop.commit(), tmp_path / "copy", "--depth", "1")
    for done, cause in (
        (shop.run("review", "nowhere..HEAD"), "does not know the range"),
        (plain.run("review", "--root", "."), "no git repository"),
        (shallow.run("review", "HEAD~1"), "fetch --unshallow"),
    ):
        assert done.returncode == 2 and cause in done.stderr and not done.stdout


def test_verify_still_fails_for_an_older_drift_and_says_that_it_is_older(shop):
    palace = shop.open()
    old = palace.learnings.share(palace.learn("Tokens are not salted", anchors=[TOKEN]).id)
    palace.learnings.share(palace.learn("Passwords are needed", anchors=["auth/login.py::log_in"]).id)
    shop.edit("auth/tokens.py", "sha256", "sha384").commit()
    shop.edit("auth/tokens.py", "import hashlib", "import hashlib, os").edit("auth/login.py", "not ", "")
    check = palace.learnings.verify("HEAD")
    assert (len(check.learnings), check.already_drifted) == (2, (old.id,))
    done = shop.run("verify", "--learnings", "--diff", "HEAD")
    assert (done.returncode, done.stdout.count("had already drifted before")) == (1, 1)


def test_shared_learnings_outside_a_sparse_checkout(shop, tmp_path):
    palace = shop.open()
    palace.learnings.share(palace.learn("Tokens are not salted", anchors=[TOKEN]).id)
    with clone(shop.commit(), tmp_path / "copy") as copy:
        copy.git("sparse-checkout", "set", "auth")
        check = copy.edit("auth/tokens.py", "sha256", "md5").open().learnings.verify()
        assert not check.fresh and "not checked out" in check.broken[0]
        assert contents(copy.open().review("HEAD").learnings) == ["Tokens are not salted"]


def test_a_private_learning_is_judged_by_the_history_and_not_by_dates(shop, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")  # as with commits that are pulled later
    palace = shop.commit().open()
    palace.learn("It is SHA-256", anchors=[TOKEN])
    shop.edit("auth/tokens.py", "sha256", "sha384").commit().git("switch", "-qc", "feature")
    shop.edit("auth/tokens.py", "sha384", "sha512").commit()
    palace.learn("It is SHA-512", anchors=[TOKEN])
    review = shop.edit("auth/tokens.py", "sha512", "md5").commit().open().review()
    assert (contents(review.already_drifted), contents(review.learnings)) == (
        ["It is SHA-256"],
        ["It is SHA-512"],
    )


def test_a_helper_of_the_tests_is_a_caller_but_no_test_to_run(branch):
    helper = "from auth.tokens import make_token\n\ndef a_token():\n    return make_token('a')\n"
    branch.write({"tests/helpers.py": helper}).commit()
    review = branch.edit("auth/tokens.py", "make_token", "mint_token").open().review("HEAD")
    assert "tests/helpers.py" in {caller.path for caller in review.callers}
    assert "tests/helpers.py" not in {test.path for test in review.tests}


def test_every_lost_name_and_every_import_of_a_lost_file_is_named(branch):
    files = {
        "ui/cart.ts": "export function total() {}\nexport const MOST = 3\nexport const KEPT = 1\n",
        "ui/main.ts": "import { total, MOST } from './cart'\nexport const run = () => total() + MOST\n",
        "ui/Pay.vue": "<template><b/></template>\n",
        "ui/App.vue": "<script setup>\nimport Pay from './Pay.vue'\nimport './theme.css'\n</script>\n",
        "ui/theme.css": "b { color: red }\n",
        "admin/theme.css": "i { color: blue }\n",
        "admin/main.js": "import './theme.css'\n",
    }
    palace = branch.write(files).commit().open()
    assert [caller.path for caller in palace.impact("ui/theme.css").callers] == ["ui/App.vue"]
    branch.write({"ui/cart.ts": "export const KEPT = 1\n", "ui/Pay.vue": None})
    branch.git("mv", "ui/theme.css", "ui/look.css")
    assert {(caller.path, caller.of) for caller in palace.review("HEAD").callers} == {
        ("ui/main.ts", "ui/cart.ts::total"),
        ("ui/main.ts", "ui/cart.ts::MOST"),
        ("ui/App.vue", "ui/Pay.vue"),
        ("ui/App.vue", "ui/theme.css"),
    }
    assert "ui/App.vue:2  still uses ui/Pay.vue" in branch.run("review", "HEAD").stdout


def test_a_member_is_not_changed_by_its_neighbour_on_the_same_line(branch):
    branch.write({"door.ts": "export enum Door { Ajar, Bolted }\n"}).commit()
    review = branch.edit("door.ts", ", Bolted", "").open().review("HEAD")
    assert set(changes(review)) == {("removed", "Door.Bolted"), ("modified", "Door")}


def test_files_moved_without_git_are_paired_as_git_pairs_them_once_they_are_staged(repo):
    def module(name, count):
        return "".join(f"{name}_{number} = load('{name}', {number})\n" for number in range(count))

    common = module("common", 8)
    files = {"a.py": common + module("ant", 3), "b.py": common + module("bee", 3), "c.py": module("cat", 9)}
    repo.write(files).commit().write(dict.fromkeys(files))
    repo.write({"hive.py": files["b.py"], "pets/c.py": module("cat", 6) + module("dog", 3)})
    palace = repo.open()
    for _ in ("untracked", "staged"):
        changed = {file.path: file.moved_from for file in palace.review("HEAD").changed}
        assert changed == {"a.py": None, "hive.py": "b.py", "pets/c.py": "c.py"}
        repo.git("add", "-A")
