"""`verify --docs`: what documents name that has gone or moved."""

import pytest

from palace_core import NotFoundError
from tests.review.test_ranges import clone
from tests.support import Repo

GUIDE = """\
# Guide

Tokens are made by `make_token` in `auth/tokens.py`; `TokenStore.refresh_token` renews one.
See [how to deploy](docs/deploying.md#deploying-to-production) and `billing/`.
Run `make check` and `npm run lint`. We call `requests.get` and `some_library_call()`.
"""


@pytest.fixture
def guided(shop):
    tasks = {"Makefile": "check:\n\tpytest -q\n", "package.json": {"scripts": {"lint": "eslint ."}}}
    return shop.write({"AGENTS.md": GUIDE, **tasks}).commit()


def found(repo):
    return [(one.text, one.status, one.now) for one in repo.open().verify_docs().references]


def test_names_that_never_resolved_are_not_reported(guided):
    check = guided.open().verify_docs()
    assert (check.fresh, check.complete, check.references) == (True, True, ())


def test_a_moved_file_comes_with_its_new_place_and_its_commit(guided):
    guided.git("mv", "auth/tokens.py", "auth/session.py")
    commit = guided.commit("Rename tokens").git("rev-parse", "HEAD").strip()
    guided.git("mv", "auth", "identity")
    done = guided.commit().run("verify", "--docs")
    assert done.returncode == 1
    assert "AGENTS.md:3  auth/tokens.py → identity/session.py" in done.stdout
    assert f"{commit[:9]} Rename tokens" in done.stdout
    status = guided.json("status")
    assert (status["docs"]["broken"], status["settings"]["limit"]) == (1, 10)


def test_each_kind_of_reference_is_reported_before_it_is_committed(guided):
    guided.edit("auth/tokens.py", "refresh_token", "renew_token").edit("Makefile", "check", "test")
    guided.edit("docs/deploying.md", "Deploying to production", "Going live")
    guided.write({"package.json": {"scripts": {}}})
    guided.git("rm", "-rq", "billing")
    assert found(guided) == [
        ("TokenStore.refresh_token", "moved", "auth/tokens.py::TokenStore.renew_token"),
        ("docs/deploying.md#deploying-to-production", "gone", None),
        ("billing/", "gone", None),
        ("make check", "moved", "Makefile::test"),
        ("npm run lint", "gone", None),
    ]


def test_a_symbol_that_keeps_its_name_in_another_file_is_still_there(guided):
    text = guided.read("auth/tokens.py")
    kept, _, moved = text.partition("def make_token")
    guided.write({"auth/tokens.py": kept, "auth/making.py": f"def make_token{moved}"}).commit()
    assert found(guided) == []


def test_a_line_written_after_the_removal_speaks_of_the_past(shop):
    shop.write({"billing/refund.py": None}).commit()
    shop.write({"NOTES.md": "We dropped `refund_charge`.\n"}).commit()
    assert found(shop) == []


def test_a_path_that_never_resolved_is_a_warning(shop):
    check = shop.write({"NOTES.md": "See `auth/oauth.py`.\n"}).commit().open().verify_docs()
    assert (check.fresh, [one.status for one in check.references]) == (True, ["never"])


def test_what_only_looks_like_a_path_is_no_warning(shop):
    text = "Add `auth/PROVIDER_KIND.py`, call `auth/tokens.MakeToken`, or write to [us](team@example.org).\n"
    assert shop.write({"NOTES.md": text}).commit().open().verify_docs().references == ()


def test_a_path_with_spaces_in_backticks(shop):
    shop.write({"my tools/run it.sh": "true\n", "NOTES.md": "See `my tools/run it.sh`.\n"}).commit()
    [found] = shop.write({"my tools/run it.sh": None}).commit().open().verify_docs().references
    assert (found.text, found.status) == ("my tools/run it.sh", "gone")


def test_a_script_that_shares_its_line(shop):
    manifest = '{"scripts": {"build": "tsc", "test:e2e": "cypress run"}}\n'
    shop.write({"package.json": manifest, "NOTES.md": "Run `npm run test:e2e`.\n"}).commit()
    [found] = shop.edit("package.json", "test:e2e", "e2e").commit().open().verify_docs().references
    assert found.replacement == "npm run e2e"


def test_a_file_or_a_setting_that_the_program_still_names_is_not_gone(shop):
    files = {
        "sample/config.yaml": "a: 1\n",
        "sample/unread.yaml": "b: 1\n",
        "mail.py": "def sender():\n    return 1\n",
        "other.py": "def sender(a, b):\n    raise TypeError\n",
        "load.py": "open('config.yaml').get('mail.sender')\n",
        "NOTES.md": "Set `mail.sender` in `config.yaml`, or in `unread.yaml`.\n",
    }
    shop.write(files).commit().write(dict.fromkeys(list(files)[:3])).commit()
    assert [one.text for one in shop.open().verify_docs().references] == ["unread.yaml"]


def test_every_format_is_read_and_the_past_and_the_silenced_are_not(shop):
    named = "See `billing/refund.py`."
    read = {
        ".cursor/rules/pay.mdc": "See [it](mdc:billing/refund.py).\n",
        "docs/a.mdx": f"{named}\n",
        "docs/b.rst": "See ``billing/refund.py``.\n",
        "docs/bom.md": f"{named}\r\n".encode("utf-16"),
    }
    skipped = {
        "CHANGELOG.md": f"{named}\n",
        "docs/adr/0001-pay.md": f"# Pay\n\nStatus: superseded\n\n{named}\n",
        "docs/same-line.md": f"{named} <!-- palace-ignore -->\n",
        "docs/next-line.rst": ".. palace-ignore\n\nSee ``billing/refund.py``.\n",
        "docs/whole.mdx": f"{{/* palace-ignore-file */}}\n\nText.\n\n{named}\n",
        "docs/plans/one.md": f"{named}\n",
        ".palace/palace.jsonc": {"docs": {"ignore": ["docs/plans/**"]}},
    }
    shop.write(read | skipped).commit().write({"billing/refund.py": None}).commit()
    assert [one.path for one in shop.open().verify_docs().references] == list(read)


def test_a_path_that_is_now_generated_is_not_gone(guided):
    guided.git("rm", "-rq", "billing")
    assert found(guided.write({".gitignore": "billing/\n"}).commit()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_fix_rewrites_the_moves_and_no_other_byte(shop, encoding):
    text = "Café: [tokens](../auth/tokens.py#L3), `auth/tokens.py`\r\nand `billing/refund.py`"
    shop.write({"docs/a.md": text.encode(encoding)}).commit().git("mv", "auth/tokens.py", "auth/keys.py")
    fix = shop.write({"billing/refund.py": None}).commit().open().fix_docs()
    assert (shop.root / "docs/a.md").read_bytes() == text.replace("tokens.py", "keys.py").encode(encoding)
    assert "+Café: [tokens](../auth/keys.py#L3)" in fix.diff
    assert [one.text for one in fix.check.references] == ["billing/refund.py"]


def test_the_links_of_a_document_that_moved_are_mended(shop):
    shop.write({"NOTES.md": "Read [the login](auth/login.py) first.\n"}).commit().git(
        "mv", "NOTES.md", "docs"
    )
    assert shop.commit().run("verify", "--docs", "--fix").returncode == 0
    assert shop.read("docs/NOTES.md") == "Read [the login](../auth/login.py) first.\n"


def test_a_repeated_check_sees_an_edit(guided):
    palace = guided.write({"docs/deploying.md": None}).commit().open()
    assert palace.verify_docs() == palace.verify_docs()
    assert palace.verify_docs().broken == 1
    guided.edit("AGENTS.md", "See [how to deploy](docs/deploying.md#deploying-to-production) and", "See")
    assert palace.verify_docs().fresh
    with pytest.raises(NotFoundError, match="nowhere"):
        palace.verify_docs("nowhere.md")


def test_without_history_it_says_what_it_lacks(guided, tmp_path):
    guided.write({"auth/tokens.py": None}).commit()
    with clone(guided, tmp_path / "copy", "--depth", "1") as copy, Repo(tmp_path / "a", git=False) as plain:
        shallow = copy.open().verify_docs()
        without = plain.write({"a.md": "See [b](b.md).\n"}).open().verify_docs()
    assert not shallow.complete and "fetch --unshallow" in shallow.notes[0]
    assert not without.complete and "no git repository" in without.notes[0]
    assert [one.status for one in without.references] == ["never"]


def test_mentions_put_instructions_and_decisions_first(guided):
    pages = {
        "docs/a.md": "# A\n\nCall `make_token()`.\n",
        "docs/adr/0002-hash.md": "# Hash\n\n`make_token` stays unsalted.\n",
        "docs/prose.md": "We make token gestures.\n",
        "CHANGELOG.md": "Added `make_token`.\n",
    }
    palace = guided.write(pages).open()
    assert [(one.path, one.line, one.kind) for one in palace.mentions("auth/tokens.py", "make_token")] == [
        ("AGENTS.md", 3, "instructions"),
        ("docs/adr/0002-hash.md", 3, "decision"),
        ("docs/a.md", 3, "doc"),
    ]
    assert [one.path for one in palace.mentions("auth/tokens.py")] == ["AGENTS.md", "docs/adr/0002-hash.md"]
    assert palace.mentions("auth/login.py") == ()
    assert palace.symbol("make_token").mentions == palace.mentions("auth/tokens.py", "make_token")
    assert "- AGENTS.md:3 Tokens are made by" in palace.context("hashlib hexdigest").markdown


def test_a_member_of_a_class_that_its_old_module_still_imports(shop):
    shop.write({"NOTES.md": "Call `auth.tokens.TokenStore.refresh_token`.\n"}).commit()
    shop.write({"auth/store.py": shop.read("auth/tokens.py")})
    assert found(shop.write({"auth/tokens.py": "from auth.store import TokenStore\n"})) == []
    assert [status for _, status, _ in found(shop.write({"auth/tokens.py": "LIMIT = 1\n"}))] == ["moved"]


def test_a_list_of_how_things_were_and_an_example_are_left_alone(shop):
    notes = (
        "We had two:\n\n- `refund_charge`\n\nName it, e.g. `refund.py`.\n\nWe have:\n\n- `refund_charge`\n"
    )
    shop.write({"NOTES.md": notes}).commit().write({"billing/refund.py": None})
    assert [one.line for one in shop.open().verify_docs().references] == [9]


def test_a_name_that_is_no_longer_used_or_lives_on_as_a_string(shop):
    shop.write({"NOTES.md": "We no longer call `charge_card`.\nSend `bank.refund_charge`.\n"}).commit()
    shop.write({"billing/charge.py": None, "billing/refund.py": "send('bank.refund_charge')\n"})
    assert found(shop) == []


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("a.md", '```python\n--8<-- "billing/refund.py"\n```\n'),
        ("a.md", '=== "Tab"\n\n    ~~~~ py\n    --8<-- "billing/refund.py:2:9"\n    ~~~~\n'),
        ("a.md", "```python\n--8<--\nauth/login.py\nbilling/refund.py\n--8<--\n```\n"),
        ("docs/a.md", "```python\n{{#include ../billing/refund.py:part}}\n```\n"),
        ("docs/a.md", "```python\n{!../billing/refund.py!}\n```\n"),
        ("docs/a.md", "```python file=../billing/refund.py\n```\n"),
        ("a.md", "Run `pytest /srv/billing/refund.py`.\n"),
        ("a.md", "It is in /home/me/code/billing/refund.py today.\n"),
        ("a.md", "See `project/billing/refund.py`.\n"),
        ("docs/index.rst", ".. toctree::\n   :maxdepth: 1\n\n   self\n   deploying\n"),
        ("docs/index.txt", ".. toctree::\n\n   Going live <deploying>\n   https://example.org\n"),
        ("docs/index.md", "```{toctree}\n:hidden:\ndeploying\n```\n"),
    ],
)
def test_a_file_that_is_included_listed_or_named_from_above_the_root(shop, page, text):
    assert found(shop.write({page: text}).commit()) == []
    shop.write({"billing/refund.py": None, "docs/deploying.md": None})
    assert [status for _, status, _ in found(shop)] == ["gone"]


def test_a_path_of_the_machine_is_not_ours_and_a_move_keeps_the_way_it_was_written(shop):
    shop.write({"a.md": "`/etc/billing/charge.py`, `/srv/billing/refund.py`\n"}).commit()
    shop.write({"billing/charge.py": None}).git("mv", "billing/refund.py", "auth")
    assert [one.replacement for one in shop.open().verify_docs().references] == ["/srv/auth/refund.py"]


def test_every_line_counts_however_many_name_the_same_file(shop):
    lines = [f"- {f'word{number} ' * 4}`billing/refund.py`\n" for number in range(30)]
    assert len(found(shop.write({"a.md": "".join(lines)}).commit().write({"billing/refund.py": None}))) == 30
