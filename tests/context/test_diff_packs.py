import pytest

from palace_core import InputError
from tests.support import Repo


def statuses(pack):
    return {file.path: file.status for file in pack.changed}


def test_it_starts_from_the_changed_symbols_then_their_users(shop):
    palace = shop.open()
    palace.learn("Tokens are not salted", anchors=["auth/tokens.py::make_token"])
    shop.edit("auth/tokens.py", "sha256", "sha512")
    pack = palace.context(diff="HEAD")
    assert [(file.path, file.symbols) for file in pack.changed] == [("auth/tokens.py", ("make_token",))]
    assert (pack.passages[0].symbol, pack.passages[0].reason) == ("make_token", "changed")
    assert ("log_in", "uses make_token") in [(passage.symbol, passage.reason) for passage in pack.passages]
    assert [learning.verdict for learning in pack.learnings] == ["drifted"]
    assert "billing" not in pack.markdown


def test_the_tests_of_a_changed_symbol_are_named(shop):
    pack = shop.edit("auth/login.py", "empty password", "no password").open().context(diff="HEAD")
    assert [test.symbol for test in pack.tests] == ["test_login_gives_a_token"]


def test_a_range_that_deletes_a_file_and_renames_one_with_a_space(shop):
    shop.git("mv", "billing/charge.py", "billing/card charge.py")
    shop.write(
        {"billing/refund.py": None, 'odd "é".py': "import os\n\n\ndef odd():\n    return os\n"}
    ).commit()
    pack = shop.open().collect(diff="HEAD~1..HEAD")
    assert statuses(pack) == {
        "billing/card charge.py": "added",
        "billing/charge.py": "deleted",
        "billing/refund.py": "deleted",
        'odd "é".py': "added",
    }
    assert {"charge_card", "odd"} <= {passage.symbol for passage in pack.passages}
    assert "deleted billing/refund.py" in pack.markdown


def test_an_old_range_is_found_where_its_code_is_today(shop):
    shop.edit("auth/tokens.py", "sha256", "sha512").commit()
    shop.edit(
        "auth/tokens.py", "import hashlib\n", "import hashlib\n" + "\n\ndef newer():\n    pass\n" * 4
    ).commit()
    assert shop.open().context(diff="HEAD~2..HEAD~1").changed[0].symbols == ("make_token",)


def test_git_settings_and_content_that_looks_like_a_diff_change_nothing(shop):
    for setting in ("diff.noprefix", "diff.mnemonicPrefix"):
        shop.git("config", setting, "true")
    shop.edit(
        "auth/tokens.py",
        "    return hashlib",
        '    """\n++ b/README.md\n@@ -1 +1 @@\n"""\n    return hashlib',
    )
    assert [file.symbols for file in shop.open().context(diff="HEAD").changed] == [("make_token",)]


def test_an_empty_range_says_so(shop):
    assert "No tracked file changed" in shop.open().context(diff="HEAD").markdown


@pytest.mark.parametrize("bad", ["--output=leak", "-p", "", "no-such-branch..HEAD"])
def test_a_bad_range_is_refused_and_the_last_pack_kept(shop, bad):
    palace = shop.open()
    palace.collect("refund")
    before = shop.read(".palace/outputs/context-pack.json")
    with pytest.raises(InputError, match="range"):
        palace.collect(diff=bad)
    assert shop.read(".palace/outputs/context-pack.json") == before
    assert not (shop.root / "leak").exists()


def test_a_diff_needs_git(tmp_path):
    with Repo(tmp_path / "plain", git=False) as plain, pytest.raises(InputError, match="no git repository"):
        plain.write({"a.py": "x = 1\n"}).open().context(diff="HEAD")


def test_a_range_that_a_shallow_clone_lacks_says_how_to_fetch_it(shop, tmp_path):
    shop.commit().git("clone", "-q", "--depth", "1", shop.root.as_uri(), str(tmp_path / "shallow"))
    with Repo(tmp_path / "shallow", git=False) as clone, pytest.raises(InputError, match="fetch --unshallow"):
        clone.open().context(diff="HEAD~1")


def test_the_fix_comes_before_a_large_page_and_its_changed_lines_are_shown(shop):
    page = "".join(f"export function Banner{n}() {{\n  return <p>Buy {n} now</p>\n}}\n" for n in range(40))
    shop.write({"app/landing.tsx": page, "AGENTS.md": "Refunds: `refund_charge`.\n"}).commit()
    shop.edit("app/landing.tsx", "Buy", "Order").edit("auth/tokens.py", "sha256", "sha512")
    pack = shop.write({"billing/refund.py": ""}).open().context(diff="HEAD", budget=700)
    assert pack.passages[0].symbol == "make_token"
    assert "\n-    return hashlib.sha256(" in pack.markdown
    assert "refund_charge (removed)" in pack.markdown
    assert "- gone AGENTS.md:1 refund_charge" in pack.markdown


def test_a_file_that_changed_after_the_range_gives_its_diff_and_no_passage(shop):
    shop.edit("auth/tokens.py", "sha256", "sha512").commit().edit("auth/tokens.py", "sha512", "md5").commit()
    text = shop.open().context(diff="HEAD~2..HEAD~1").markdown
    assert "+    return hashlib.sha512(" in text and "md5" not in text
