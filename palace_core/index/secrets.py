"""Keeping credentials out: files that are never read, and token shapes that are masked."""

import re

MASK = "[masked]"

_SECRET_NAMES = frozenset(
    {".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
)
_SECRET_ENDINGS = (".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore")
_TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")

_MIXED = r"(?=[\w/+=-]{0,80}\d)(?=[\w/+=-]{0,80}[a-zA-Z])"
# Each shape has a cheap sign, since a substring test is many times faster than a pattern.
# Group 1, where there is one, is kept.
_SHAPES = (
    (("AKIA", "ASIA"), r"A[KS]IA[0-9A-Z]{16}\b"),
    (("gh",), r"gh[posur]_[A-Za-z0-9]{36,}"),
    (("_pat_",), r"github_pat_\w{40,}"),
    (("glpat-",), r"glpat-[\w-]{20,}"),
    (("xox",), r"xox[abprs]-[\w-]{10,}"),
    (("sk-",), rf"sk-(?<![\w-]sk-){_MIXED}[\w-]{{32,}}"),
    (("k_live_",), r"[sr]k_live_[A-Za-z0-9]{16,}"),
    (("AIza",), r"AIza[\w-]{35}"),
    (("npm_",), r"npm_[A-Za-z0-9]{36}\b"),
    (("pypi-",), r"pypi-AgE[\w-]{40,}"),
    (("eyJ",), r"eyJ(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    (("://",), r"(://[^\s:/@'\"]{1,64}:)(?![$%{<])[^\s/@'\"]{6,200}(?=@[\w.-])"),
    (("ecret",), rf"(ecret\w{{0,30}}[\"']? ?[:=] ?[\"']?){_MIXED}[A-Za-z0-9/+=]{{32,}}(?![\w(.])"),
    (("ECRET",), rf"(ECRET\w{{0,30}}[\"']? ?[:=] ?[\"']?){_MIXED}[A-Za-z0-9/+=]{{32,}}(?![\w(.])"),
)
_PRIVATE_KEY = r"(PRIVATE KEY(?: BLOCK)?-----)((?>[^-]|-(?!----)){40,}+)(?=-----END)"


def is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if name.startswith(".env."):
        return not name.endswith(_TEMPLATE_ENDINGS)
    return name in _SECRET_NAMES or name.endswith(_SECRET_ENDINGS)


def mask(text: str) -> str:
    """`text` with well-known token shapes replaced. Every line keeps its number."""
    for signs, shape in _SHAPES:
        if any(map(text.__contains__, signs)):
            text = re.sub(shape, lambda match: (match[1] if match.lastindex else "") + MASK, text)
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, _mask_key, text)
    return text


def _mask_key(match: re.Match[str]) -> str:
    if not re.search(r"[A-Za-z0-9+/]{30}", match[2]):
        return match[0]  # code that handles keys, between its two marker strings
    return match[1] + re.sub(r"[A-Za-z0-9+/=]{8,}", MASK, match[2])
