"""Telling from a path whether a file is a test, a document, vendored, generated and so on."""

import re
from functools import cache, lru_cache

TEST = "test"
DOCS = "docs"
EXAMPLE = "example"
VENDORED = "vendored"
TOOLING = "tooling"
CHANGELOG = "changelog"
GENERATED = "generated"
TRANSLATION = "translation"
OLD_VERSION = "old_version"  # a copy of the documentation, as it was at some release
BOILERPLATE = "boilerplate"  # issue templates, licences and codes of conduct

_FOLDERS = {
    TEST: "tests test __tests__ spec specs testdata test_data fixtures __fixtures__ __mocks__ mocks e2e "
    "__snapshots__ testsuite selftests unittests cypress playwright",
    DOCS: "docs doc documentation docs_src website www site guides guide wiki man",
    EXAMPLE: "examples example _examples samples sample demos demo bench benches benchmark benchmarks "
    "sandbox playground tutorial tutorials cookbook perf fuzz fuzzing",
    VENDORED: "vendor vendored _vendor third_party third-party thirdparty 3rdparty node_modules deps "
    "external extern legacy deprecated obsolete dist",
    GENERATED: "generated __generated__ genproto gen-go",
    TOOLING: "scripts tools hack ci",
}
_ROLE_OF_FOLDER = {name: role for role, names in _FOLDERS.items() for name in names.split()}
_TEST_FOLDER = r"[._-][tT]ests?$|[a-z]Tests?$|^[tT]ests[._-]|^test[-_]suite"
# Below a root of Java's kind, folders are the parts of a package's name: com/example is no example.
_PACKAGE = r"(\bsrc/\w+/(?:java|kotlin|scala|groovy)|(?:^|/)(?:com|org))/.*"

_LOCALE = r"[a-z]{2,3}(?:[-_@][a-z0-9]{2,8}){0,2}"
_LANGUAGES = (
    "ar|bn|de|es|fa|fr|he|hi|it|ja|ko|nl|pl|pt|ru|th|tr|uk|vi|zh"  # those that pages are put into most
)
_OTHER_LANGUAGE = rf"(?:{_LANGUAGES})(?:[-_][a-z]{{2,4}})?"
_CATALOGUE = "json|ya?ml|toml|properties|xml|ini|ts|js|php"
_PAGE = r"\.(?:mdx?|rst|txt|adoc)$"
# Patterns for a path in lower case.
_FILES = {
    GENERATED: r"(?:[._](?:pb|pb\.gw|pb2|pb2_grpc|grpc_pb|gen|generated|easyjson)"
    r"|\.(?:g|freezed|designer|min))(?:\.d)?\.(?!ya?ml)\w+$"
    r"|(?:^|/)zz_generated|[._]snapshot\.json$",
    TRANSLATION: r"\.(?:pot?|xlf|xliff|arb|ftl|strings|stringsdict)$"
    rf"|(?:^|/)(?:_?locales|i18n|l10n|lang|langs|translations?)/(?:.*/)?{_LOCALE}(?:/[^/]+)?\.(?:{_CATALOGUE})$"
    rf"|(?:^|/)(?:locale|languages|messages)/{_LOCALE}(?:/[^/]+)?\.(?:json|ya?ml|toml|xml)$"
    rf"|_{_OTHER_LANGUAGE}\.properties$|/values-{_LOCALE}/strings\.xml$"
    rf"|(?:(?:^|/){_OTHER_LANGUAGE}/.*|\.{_OTHER_LANGUAGE}|readme[-_]{_OTHER_LANGUAGE}){_PAGE}",
    OLD_VERSION: r"(?:^|/)(?:versioned[-_]\w+|version-v?\d[^/]*)/",
    BOILERPLATE: r"(?:^|/)(?:issue|pull_request|merge_request|discussion)_templates?[/.]"
    r"|(?:^|/)(?:licen[cs]e|copying|notice|code[-_]of[-_]conduct)(?:-\w+)?(?:\.(?:md|rst|txt))?$",
    CHANGELOG: rf"(?:^|/)(?:(?:changelog|release[-_ ]?notes)(?:[^a-z].*)?"
    rf"|(?:changes|history|news|releases?)(?:/.*|[-_. ]?v?\d.*)?){_PAGE}",
    EXAMPLE: r"(?<!\.env)[._-](?:benchmarks?|bench|example|stories)\.\w+$",
}
_TEST_FILE = (
    r"^(test_|tests?\.|conftest\.)|[._-](test|spec|tests|unittest)(-d)?\.\w+$|[a-z\d](Tests?|Spec|Suite)\.\w+$"
    r"|\.(bats|snap|golden|cy\.[jt]sx?)$"
)


@lru_cache(maxsize=4096)
def folder_role(name: str) -> str | None:
    """Return the role (test, tooling and so on) that a folder's name gives its files, or None."""
    if name.startswith("."):
        return TOOLING
    return _ROLE_OF_FOLDER.get(name.lower()) or (TEST if re.search(_TEST_FOLDER, name) else None)


@lru_cache(maxsize=1024)
def _folder_roles(path: str) -> tuple[str, ...]:
    return tuple(filter(None, map(folder_role, re.sub(_PACKAGE, r"\1", path).split("/"))))


@lru_cache(maxsize=8192)  # a scan asks twice for each file
def roles_of(path: str) -> frozenset[str]:
    """Return a path's roles, such as test or vendored. The project's own source has none."""
    folder, _, name = path.rpartition("/")
    roles = set(_folder_roles(folder))
    if re.search(_TEST_FILE, name) and not name.endswith((".yml", ".yaml", ".json")):
        roles.add(TEST)
    lowered = path.lower()
    return frozenset(roles.union([role for role, pattern in _patterns() if pattern.search(lowered)]))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [(role, re.compile(pattern)) for role, pattern in _FILES.items()]


def is_test(path: str) -> bool:
    return TEST in roles_of(path)


def is_migration(path: str) -> bool:
    """Whether a file is one of a numbered series of changes to a database."""
    return (
        re.search(r"(?i)migrat\w*/(?:.*/)?v?\d|(?:alembic|migrations)/versions/|/V[\d._]+__", path)
        is not None
    )


@lru_cache(maxsize=8192)
def subject_of(path: str) -> str:
    """Return a file's name without test affixes, equal for `token_store.py` and `TokenStoreTest.kt`."""
    name = path.rpartition("/")[2].partition(".")[0].lower().removeprefix("test_")
    for ending in ("tests", "test", "spec", "suite"):
        name = name.removesuffix(ending)
    return name.replace("_", "").replace("-", "") or path
