"""What kind of file each is, for ranking: source, a page, configuration, a test, generated code and so on."""

import re
from functools import cache

from palace_core.syntax.languages import CODE, PROSE
from palace_core.workspace import roles

SOURCE = "source"
INTERFACE = "interface"  # components, templates and style sheets
SCHEMA = "schema"  # tables, migrations and the definitions of APIs
CONFIG = "config"
DATA = "data"

# In order of precedence: a generated test is generated, and a translated page is a translation.
NOISE = (roles.GENERATED, roles.OLD_VERSION, roles.TRANSLATION, roles.VENDORED, roles.BOILERPLATE)
_MANUAL_PAGES = (".1", ".5", ".7", ".8")
_LARGEST_CONFIG = 60_000  # bytes

# Patterns for a path in lower case. The first kind that has a match is the file's.
_PATHS = {
    SCHEMA: (
        r"\.(sql|proto|graphqls?|gql|prisma|thrift|avsc|xsd|dbml)$",
        r"(^|/)(openapi|swagger)[^/]*/|(openapi|swagger)[^/]*\.(json|ya?ml)$",
        r"(^|[/_])(migrations?|migrate)/(.*/)?v?\d[^/]*$|(^|/)(alembic|migrations)/versions/",
        r"(^|/)(db|database)/(.*/)?(schema|migrations)\.\w+$",
    ),
    INTERFACE: (
        r"\.(vue|svelte|astro|[jt]sx|component\.ts|xaml|css|s[ac]ss|less)$",
        r"\.(html?|erb|haml|slim|h?eex|ejs|hbs|pug|twig|liquid|jinja2?|mustache)$",
        r"\.(gohtml|templ|razor|cshtml|jsp|blade\.php)$",
    ),
    CONFIG: (
        r"\.(ya?ml|toml|ini|cfg|conf|cnf|properties|json[c5]?|xml|plist|env|example|sample|dist)$",
        r"\.(tf|tfvars|hcl|nix|gradle(\.kts)?|csproj|service|timer|spec|mk|cmake)$",
        r"[./](config|conf)\.[cm]?[jt]s$",
        r"(^|/)\.[^/]+$",
        r"(^|[/.])([a-z]+file|dockerfile[.-][^/]*|cmakelists\.txt|go\.mod|requirements[^/]*\.txt)$",
    ),
}
_COMMENT = r"(?m)^[ \t]*(?:#|//|/?\*|--|<!--|;|\"\"\").*"
_GENERATED = (
    r"@generated\b|<auto-?generated|generated\b(?s:.{0,200})\b(do not|don't) (edit|modify|change|touch)"
)
_LONG_STRING = r"[=(]\s*f?(?:\"\"\"|'''|`)"


def kind_of(path: str, language: str, size: int, start: str) -> str:
    """Classify a file as source, test, docs, config, data and so on. `start` is the start of its text."""
    found = roles.roles_of(path)
    if _says_generated(start):
        return roles.GENERATED
    for role in (*NOISE, roles.TEST, roles.CHANGELOG):
        if role in found:
            return role
    kind = next((kind for kind, pattern in _patterns().items() if pattern.search(path.lower())), None)
    is_page = language in PROSE or (
        language == "other" and (roles.DOCS in found or path[-2:] in _MANUAL_PAGES)
    )
    if is_page and kind not in (CONFIG, SCHEMA):
        return roles.DOCS
    if roles.EXAMPLE in found or (roles.DOCS in found and (kind == INTERFACE or language in CODE)):
        return roles.DOCS if language == "html" else roles.EXAMPLE
    if kind == CONFIG and size > _LARGEST_CONFIG:
        return DATA
    if kind or language not in CODE:
        return kind or DATA
    # Deep in a tree, `scripts` and `tools` are ordinary parts of the program.
    return roles.TOOLING if roles.TOOLING in map(roles.folder_role, path.split("/")[:-1][:2]) else SOURCE


def _says_generated(start: str) -> bool:
    """Whether a comment at the start of a file says that the file is generated.

    Strings are skipped, because the source of a generator has the same words in one.
    """
    lowered = start[:2000].lower()
    if "generated" not in lowered:
        return False
    comments = "\n".join(re.findall(_COMMENT, re.split(_LONG_STRING, lowered)[0]))
    return bool(re.search(_GENERATED, comments) or re.search(r"do not edit\b.{0,80}generated", comments))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile("|".join(patterns)) for kind, patterns in _PATHS.items()}
