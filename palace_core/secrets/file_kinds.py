"""What a file's name says about its secrets: whether it may be read, and how it writes values."""

import re
from typing import Literal

FileKind = Literal["environment", "settings", "prose", "code"]
"""Every value of an environment file is secret. Settings and prose need no quotes around a value."""

_SECRET_NAMES = frozenset(
    {".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
    | {"secrets.yml", "secrets.yaml", "secrets.toml", "secrets.json"}
)
_SECRET_ENDINGS = (".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore")
_TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")

_STAGE = "(?:prod|production|stage|staging|dev|development|local|test|ci|secrets?|bak|backup|old|orig)"
_ENVIRONMENT = (
    rf"^\.(?:env(?:rc)?(?:[-_.~\d]|{_STAGE}$)|(?:\w+\.)?vars(?:\.|$)|flaskenv$|secrets?$)"
    rf"|(?:^|[._-])(?:dot)?env[._-]{_STAGE}$"
)
_TEMPLATE = r"example|sample|template|dist$|defaults?$|\.(?:[cm]?[jt]s|json|md|py)$"
_SETTINGS = (
    r"(?:\.(?:ya?ml|ini|cfg|conf|cnf|config|properties|env|xml|service|sh|bash|zsh|plist|\w\wproj|bat|cmd|mk)"
    r"|^\.env|dockerfile|^makefile|^credentials|^env|^\.\w+rc)(?:\.(?:example|sample|template|dist|j2|tpl))?$"
)
_PROSE = r"^$|\.(?:mdx?|markdown|rst|txt|adoc)$"


def is_secret_file(path: str) -> bool:
    """Whether a file exists only to hold credentials, and so is never opened."""
    name = path.rpartition("/")[2].lower()
    if name.startswith(".env."):
        return not name.endswith(_TEMPLATE_ENDINGS)
    return name in _SECRET_NAMES or name.endswith(_SECRET_ENDINGS)


def kind_of(path: str) -> FileKind:
    """Classify a file as environment, settings, prose or code, by its name. An empty path is prose."""
    name = path.rpartition("/")[2].lower()
    is_environment = re.search(_ENVIRONMENT, name)
    if is_environment and not re.search(_TEMPLATE, name):
        return "environment"
    if is_environment or re.search(_SETTINGS, name):
        return "settings"
    return "prose" if re.search(_PROSE, name) else "code"
