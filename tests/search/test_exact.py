"""Exact search and its variants, and the forms of `ask` for other programs."""

import re
import subprocess

import pytest

from palace_core import InputError
from tests.support import Repo

FILES = Repo.SHOP | {
    "web/menu.js": "// café: getUserName()\n\n  getusername ( x )\nGETUSERNAME\n",
    "web/long.txt": "x " * 500 + "needle\n",
    "web/runs.txt": "a" * 60 + "b\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("exact"), git=False).write(FILES) as repo:
        repo.open().scan()
        yield repo


def lines_found(result):
    return {(hit.path, line) for hit in result.hits for line in (hit.line, *(at.line for at in hit.places))}


@pytest.mark.parametrize("ignore_case", [False, True])
@pytest.mark.parametrize(
    "pattern",
    [r"def \w+_token\(", r"^$", r"token$", r":\s+if", r"(?<!\s)getuser", r"\Afrom", r"CAFÉ|[0-9]{3}"],
)
def test_a_regular_expression_is_matched_line_by_line(shop, pattern, ignore_case):
    result = shop.open().search(pattern, regex=True, ignore_case=ignore_case, limit=99, refresh=False)
    assert lines_found(result) == {
        (path, number)
        for path, text in FILES.items()
        for number, line in enumerate(text.splitlines(), 1)
        if re.search(pattern, line, re.IGNORECASE if ignore_case else 0)
    }
    assert result.exact
    assert result.total == len(result.hits)


def test_ignoring_case_finds_a_name_however_it_is_split(shop):
    palace = shop.open()
    assert lines_found(palace.search(" getusername(", ignore_case=True)) == {("web/menu.js", 1)}
    result = palace.search("getUsername", ignore_case=True)
    assert lines_found(result) == {("web/menu.js", 1), ("web/menu.js", 3), ("web/menu.js", 4)}
    assert result.spans("a GETUSERNAME") == [(2, 13)]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(open", "not valid: missing \\)"),
        ("((a{999}){999}){999}", "too large"),
        ("(" * 5000 + ")" * 5000, "nested too deeply"),
        (r"^(a|aa)+\1$", "takes too long"),
    ],
    ids=["invalid", "huge", "deep", "runaway"],
)
def test_a_bad_expression_is_one_clear_error(shop, pattern, cause):
    with pytest.raises(InputError, match=cause):
        shop.open().search(pattern, regex=True)


def test_an_exact_search_says_how_many_files_match_in_all(shop):
    assert (
        "1 file in 1 room, of 4 files that match"
        in shop.run("ask", "--exact", "token", "--limit", "1").stdout
    )


def test_the_query_can_come_from_standard_input(shop):
    given = "\ufeffneedle\r\n".encode()
    done = shop.run("ask", "-", "--exact", "--format", "paths", input=given, encoding=None)
    assert done.stdout == b"web/long.txt\n"
    assert "Standard input is empty" in shop.run("ask", "-", input="").stderr


def test_a_flat_list_is_in_order_of_rank(shop):
    ranks = re.findall(r"^ *(\d+)\. ", shop.run("ask", "--flat", "token charge login").stdout, re.MULTILINE)
    assert len(ranks) > 3
    assert ranks == sorted(ranks, key=int)


def test_vimgrep_has_paths_from_here_and_columns_in_bytes(shop):
    done = shop.run("ask", "--regex", "getUser|needle", "--format", "vimgrep", cwd=shop.root / "auth")
    first, second = done.stdout.splitlines()
    assert first == "../web/menu.js:1:11:// café: getUserName()"
    assert second.startswith("../web/long.txt:1:1001:…")


@pytest.mark.parametrize("folder", ["api", "repos/team/api"])
def test_an_empty_answer_names_the_clones_that_git_ignores(repo, folder):
    repo.write(
        {".gitignore": "/api/\nrepos/\n", "README.md": "Clones.\n", f"{folder}/a.py": "def levy(): ...\n"}
    )
    subprocess.run(["git", "init", "-q", repo.root / folder], check=True)
    [warning] = repo.open().search("levy").warnings
    assert f"ignores the clones in {folder}/" in warning
    assert not repo.open().search("clones").warnings
    assert repo.write({".gitignore": ""}).open().search("levy").hits


def test_a_file_too_large_for_the_index_is_searched_or_named(shop, monkeypatch):
    filler = "1,2,3,4,5,6,7,8,9\r\n" * 160_000
    secret = "ghp_" + "aB3" * 12
    large = {"data/big.csv": f"{filler}giraffe {secret}\n", "film.bin": b"\0\1giraffe" * 300_000}
    shop.write({**large, "a.py": "giraffe = 1\n", "yarn.lock": "okapi\n"})
    palace = shop.open()
    result = palace.search("giraffe", exact=True)
    assert [(hit.rank, hit.path, hit.line) for hit in result.hits] == [
        (1, "a.py", 1),
        (2, "data/big.csv", 160_001),
    ]
    assert result.total == 2 and not result.warnings and secret not in result.hits[1].snippet
    assert palace.search("GIRAFFE", ignore_case=True, path="*.py").total == 1
    assert not palace.search(secret[:12], exact=True).hits
    assert "yarn.lock" in palace.search("okapi", exact=True).warnings[0]
    assert "data/big.csv:160001:1:giraffe" in shop.run("ask", "--regex", "^gir", "--format", "vimgrep").stdout
    monkeypatch.setattr("palace_core.search.unindexed.LARGEST", 2_500_000)
    assert palace.search("giraffe", exact=True).warnings == (
        "Files over 2 MB were not searched: data/big.csv.",
    )
