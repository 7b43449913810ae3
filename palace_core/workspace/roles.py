"""What a path is for, going by the names that projects commonly use."""

import re
from functools import lru_cache

TEST = "test"
DOCS = "docs"
EXAMPLE = "example"
VENDORED = "vendored"
TOOLING = "tooling"
CHANGELOG = "changelog"

_FOLDERS = {
    TEST: "tests test __tests__ spec specs testdata test_data fixtures __fixtures__ __mocks__ mocks e2e "
    "__snapshots__ testsuite selftests unittests",
    DOCS: "docs doc documentation docs_src website www site guides guide wiki man",
    EXAMPLE: "examples example _examples samples sample demos demo bench benches benchmark benchmarks "
    "sandbox playground tutorial tutorials cookbook perf fuzz fuzzing",
    VENDORED: "vendor vendored _vendor third_party third-party thirdparty 3rdparty node_modules deps "
    "external extern legacy deprecated obsolete dist generated",
    TOOLING: "scripts tools hack ci",
}
_ROLE_OF_FOLDER = {name: role for role, names in _FOLDERS.items() for name in names.split()}
_TEST_FOLDER = re.compile(r"[._-][tT]ests?$|[a-z]Tests?$|^[tT]ests[._-]|^test[-_]suite")
_TEST_FILE = re.compile(
    r"^(test_|tests?\.|conftest\.)|[._-](test|spec|tests|unittest)(-d)?\.\w+$|[a-z\d](Tests?|Spec|Suite)\.\w+$"
    r"|\.(bats|snap)$"
)
_EXAMPLE_FILE = re.compile(r"[._-](benchmarks?|bench|example|stories)\.\w+$")
_CHANGELOG = re.compile(
    r"(?i)(^|/)(change(s|log)|history|news|releases?([-_ ]?notes)?)([^a-z].*)?\.(md|rst|txt|adoc)$"
)
_PAGES = (".md", ".rst", ".txt", ".adoc")
_PACKAGE_ROOTS = ("com", "org")


@lru_cache(maxsize=4096)
def folder_role(name: str) -> str | None:
    """The role that one folder's name gives to everything in it."""
    if name.startswith("."):
        return TOOLING
    return _ROLE_OF_FOLDER.get(name.lower()) or (TEST if _TEST_FOLDER.search(name) else None)


@lru_cache(maxsize=1024)
def _folder_roles(path: str) -> tuple[str, ...]:
    folders = path.split("/")
    return tuple(
        role
        for above, folder in zip(["", *folders], folders, strict=False)
        if (role := folder_role(folder)) and above not in _PACKAGE_ROOTS  # com/example is no example
    )


def roles_of(path: str) -> frozenset[str]:
    """Every role that a path has. The project's own source has none."""
    folder, _, name = path.rpartition("/")
    roles = set(_folder_roles(folder))
    if _TEST_FILE.search(name):
        roles.add(TEST)
    if _EXAMPLE_FILE.search(name):
        roles.add(EXAMPLE)
    if path.lower().endswith(_PAGES) and _CHANGELOG.search(path):
        roles.add(CHANGELOG)
    return frozenset(roles)


def is_test(path: str) -> bool:
    return TEST in roles_of(path)


@lru_cache(maxsize=8192)
def subject_of(path: str) -> str:
    """What a file is named after, the same for `token_store.py` as for `TokenStoreTest.kt`."""
    name = path.rpartition("/")[2].partition(".")[0].lower().removeprefix("test_")
    for ending in ("tests", "test", "spec", "suite"):
        name = name.removesuffix(ending)
    return name.replace("_", "").replace("-", "") or path
