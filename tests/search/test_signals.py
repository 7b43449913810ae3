"""Between files that are otherwise alike, each signal decides as it should."""

import pytest

LEASE = "def renew(lease):\n    return lease.extend()\n"


def paths(repo, query):
    return [hit.path for hit in repo.open().search(query).hits]


@pytest.mark.parametrize("test", ["tests/test_warden.py", "tests/WardenTest.kt", "src/warden.spec.ts"])
def test_a_matching_test_speaks_for_the_file_that_it_is_named_after(repo, test):
    repo.write({"src/keeper.py": LEASE, "src/warden.py": LEASE, test: "# A lease that has lapsed\n"})
    found = paths(repo, "lapsed lease")
    assert found.index("src/warden.py") < found.index("src/keeper.py")


def test_a_file_that_implements_comes_before_one_that_declares(repo):
    uses = "int renew(struct lease *lease)"
    repo.write({"src/a.h": f"{uses};\n", "src/b.h": f"{uses} {{\n    return 1;\n}}\n"})
    assert paths(repo, "lease") == ["src/b.h", "src/a.h"]


@pytest.mark.parametrize("query", ["lease timer", "reset the lease timer"])
def test_words_that_spell_a_name_find_its_definition_before_its_prototype(repo, query):
    head = f"int {query.replace(' ', '_')}(void)"
    repo.write({"include/lease.h": f"{head};\n", "net/lease_io.c": f"{head}\n{{\n\treturn 0;\n}}\n"})
    assert paths(repo, query) == ["net/lease_io.c", "include/lease.h"]


def test_three_words_are_also_looked_for_as_one_name(repo):
    repo.write({"a.py": "print(readlinesfrom)\n", "b.py": LEASE})
    assert paths(repo, "read lines from") == ["a.py"]


@pytest.mark.parametrize(
    ("query", "first"),
    [("class Lease", "a.py"), ("def renew", "b.py"), ("class hierarchy", "class_hierarchy.py")],
)
def test_a_keyword_before_a_name_asks_for_its_definition(repo, query, first):
    repo.write({"a.py": "class Lease: ...\n", "b.py": LEASE, "c.py": "def hierarchy(): ...\n"})
    repo.write({f"{query.lower().replace(' ', '_')}.py": f"# {query}\n"})
    assert paths(repo, query)[0] == first


def test_the_word_itself_comes_before_a_synonym(repo):
    repo.write({f"{verb}_lease.py": f"def {verb}(lease): ...\n" for verb in ("delete", "amend", "purge")})
    assert paths(repo, "delete a lease") == ["delete_lease.py", "purge_lease.py", "amend_lease.py"]


def test_a_verb_with_its_particle_finds_the_noun(repo):
    repo.write({"a.py": "def logout(): ...\n", "b.py": LEASE})
    assert paths(repo, "logged out") == ["a.py"]


def test_settings_are_not_whatever_is_set(repo):
    repo.write({"a.py": "def set_lease(): ...\n", "b.py": "setting = 1\n"})
    assert paths(repo, "settings") == ["b.py"]
    assert "a.py" in paths(repo, "setting")


@pytest.mark.parametrize("label", ["win: ", "fix(win): "])
def test_a_label_names_the_folder_to_look_in(repo, label):
    repo.write({"unix/keeper.py": LEASE, "win/keeper.py": LEASE})
    assert paths(repo, f"{label}renew a lease as unix does") == ["win/keeper.py", "unix/keeper.py"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("tests for a lease", "tests/b.py"),
        ("where in tests is a lease", "tests/b.py"),
        ("a lease in tests", "tests/b.py"),
        ("how tests are given a lease", "src/a.py"),
    ],
)
def test_to_speak_of_tests_is_not_always_to_ask_for_them(repo, query, first):
    repo.write({"src/a.py": LEASE, "tests/b.py": LEASE})
    assert paths(repo, query)[0] == first


@pytest.mark.parametrize(("query", "first"), [("tsconfig", "tsconfig.json"), ("package", "src/a.py")])
def test_a_bare_name_means_the_configuration_file_unless_the_code_defines_it(repo, query, first):
    repo.write({"tsconfig.json": "{}\n", "package.json": "{}\n", "src/a.py": "class Package: tsconfig\n"})
    assert paths(repo, query)[0] == first


@pytest.mark.parametrize(
    ("query", "first"), [("DEBUG", "a.py"), ("AUTHORS", "AUTHORS.md"), ("FAQ", "x/faq.md")]
)
def test_a_name_in_capitals_means_a_constant_before_a_file_that_is_spelt_otherwise(repo, query, first):
    repo.write({"a.py": "DEBUG = 1\nAUTHORS = 2  # FAQ\n"})
    repo.write(dict.fromkeys(["x/debug.html", "AUTHORS.md", "x/faq.md"], "Words.\n"))
    assert paths(repo, query)[0] == first


def test_a_changelog_that_is_asked_for_is_not_held_back_as_prose(repo):
    repo.write({"src/a.py": LEASE, "CHANGES.md": "- A lease can be extended.\n"})
    assert paths(repo, "release notes lease") == ["CHANGES.md", "src/a.py"]


@pytest.mark.parametrize("query", ["changelog", "release notes"])
def test_a_changelog_is_found_without_the_word(repo, query):
    repo.write({"HISTORY.rst": "1.0\n===\n\nFirst.\n", "docs/a.md": "See the changelog, or release notes.\n"})
    assert paths(repo, query) == ["HISTORY.rst", "docs/a.md"]


def test_a_changelog_that_has_none_of_the_other_words_is_left_out(repo):
    repo.write({"HISTORY.rst": "First.\n", "a.py": LEASE})
    assert paths(repo, "changes in a lease") == ["a.py"]
