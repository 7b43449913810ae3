"""Keeping credentials out: files that are never read, and values that are masked.

A value is masked if it has the shape of a well-known token, or is assigned to a name such as `db_password`.
"""

import re
from collections.abc import Iterator

MASK = "[masked]"

_SECRET_NAMES = frozenset(
    {".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
)
_SECRET_ENDINGS = (".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore")
_TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")

_MIXED = r"(?=[\w/+=-]{0,80}\d)(?=[\w/+=-]{0,80}[a-zA-Z])"
_IDENTIFIER = r"[A-Za-z][a-z]++\d{0,3}+(?>[A-Z]{1,4}+[a-z]{2,}+\d{0,3}+){2,}+(?![\w/+=\"'])"
_LONG_VALUE = (
    rf"\w{{0,30}}[\"']?[ \t]*+[:=][ \t]*+[\"']?)(?!{_IDENTIFIER}){_MIXED}[A-Za-z0-9/+=]{{32,}}(?![\w(.])"
)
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
    (("://",), r"(://[^\s:/@'\"]{0,64}:)(?![$%{<]|#\{)[^\s/@'\"]{1,200}(?=@[\w.$%{-])"),
    (("Bearer ",), rf"(Bearer ){_MIXED}[\w.~+/=-]{{20,}}"),
    (("ecret",), f"(ecret{_LONG_VALUE}"),
    (("ECRET",), f"(ECRET{_LONG_VALUE}"),
)
_PRIVATE_KEY = r"(PRIVATE KEY(?: BLOCK)?-----)((?>[^-]|-(?!----)){40,}+)(?=-----END)"

# How the name of a secret ends. Each starts with a literal, which makes it quick to search for.
_NAME_ENDS = ("pass(?:word|wd|phrase)?", "pwd", "secret(?:_?key(?:_base)?)?", "token", "key")
_ASSIGNED = (
    r"""(?:["']\]?)?(?:: ?str(?:ing)? ?(?==))?[ \t]*+"""  # a closing quote, and a type
    r"(?::=|=>|:-|[:=](?![=:])|>|\r?\n *+value:)"  # also a shell's default, XML and Kubernetes
)
_CHOSEN_NAME = r"(?:password|passwd|passphrase|secret|secret.?key(?:.?base)?|[_.-]p(?:ass|wd))$"
_ISSUED_NAME = r"(?:token|(?:api|access|private|auth|signing|encryption|license|master).?key)$"
_YAML_PROPERTIES = r"(?>[ \t]*+[&!]\S++)*+[ \t]*+"
_QUOTED = r"""[ \t]*+[bru]?(?:"((?>[^"\\\n]|\\.){1,500}+)"|'((?>[^'\\\n]|\\.){1,500}+)')"""
_WORD = r"""([^\s"'`()\[\],;]{1,100}?)(?=\.?(?:\s|$)|["'`),;])"""
_PLACEHOLDER = (
    r"(?i)[$#%]\{|\$\(|\{[{%]|%(?:\(\w+\))?s\b|://|^[.~]*/\w+/"
    r"|^(?:\$\w+|%\w+%|<.*>|\{.*\}|\*[\w-]+|\d{1,3}|true|false|null|none|nil|yes|no|on|off|string)$"
)
_SETTINGS_FILE = (
    r"(?i)(?:\.(?:ya?ml|ini|cfg|conf|cnf|config|properties|env|xml|service|sh|bash|zsh)|(?:^|/)\.env|dockerfile)"
    r"(?:\.(?:example|sample|template|dist|j2|tpl))?$"
)
_IN_A_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LONGEST_VALUE = 4000
_PROSE_FILE = r"(?i)^$|\.(?:mdx?|markdown|rst|txt|adoc)$"


def is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if name.startswith(".env."):
        return not name.endswith(_TEMPLATE_ENDINGS)
    return name in _SECRET_NAMES or name.endswith(_SECRET_ENDINGS)


def mask(text: str, path: str = "") -> str:
    """`text` with its secrets replaced. Every line keeps its number.

    `path` names the file that the text is from. Without one, it is read as prose.
    """
    for signs, shape in _SHAPES:
        if any(map(text.__contains__, signs)):
            text = re.sub(shape, lambda match: (match[1] if match.lastindex else "") + MASK, text)
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, _mask_key, text)
    pieces, reached = [], 0
    for start, end in sorted(_assigned_secrets(text, path)):
        if start >= reached:
            pieces += [text[reached:start], MASK]
            reached = end
    return "".join([*pieces, text[reached:]]) if pieces else text


def masked_digests(plain: str, masked: str) -> tuple[str, ...]:
    """A short hash of each value that masking took out of `plain`, by which a change to it is noticed."""
    import hashlib

    values = []
    for line, shown in zip(plain.split("\n"), masked.split("\n"), strict=False):
        if line == shown or MASK not in shown:
            continue
        first, *between, last = shown.split(MASK)
        rest = line[len(first) : len(line) - len(last)]
        for piece in filter(None, between):
            value, _, rest = rest.partition(piece)
            values.append(value)
        values.append(rest)
    hashed = (hashlib.sha256(value.encode(errors="replace")) for value in values if MASK not in value)
    return tuple(one.hexdigest()[:6] for one in hashed)


def _assigned_secrets(text: str, path: str) -> Iterator[tuple[int, int]]:
    """Where the values are that are assigned to the name of a secret."""
    lower = text.encode("ascii", "replace").lower().decode()  # unlike `text.lower()`, this keeps the offsets
    for ending in _NAME_ENDS:
        reached = 0
        if ending.partition("(")[0] not in lower:
            continue
        for found in re.finditer(f"({ending}){_ASSIGNED}", lower):
            if found.end() < reached:  # it is inside the last value
                continue
            before = text[max(0, found.start() - 60) : found.end(1)]
            name = before[len(before.rstrip(_IN_A_NAME)) :]
            is_tag = found[0].endswith(">") and not found[0].endswith("=>")
            if re.search(f"{_CHOSEN_NAME}|{_ISSUED_NAME}", name.lower()) and (
                not is_tag or before.endswith(f"<{name}")
            ):
                for start, end, as_setting in _values_at(text, found.end(), path):
                    reached = (
                        end if end - found.end() > 200 else reached
                    )  # or long values take quadratic time
                    if _is_secret(name, text[start:end], as_setting):
                        yield start, end


def _values_at(text: str, at: int, path: str) -> Iterator[tuple[int, int, bool]]:
    """The span of the literal at `at`, or of each line of one, and whether it cannot be mere prose."""

    def match(pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(text, at, at + _LONGEST_VALUE)

    if found := match(_YAML_PROPERTIES + _QUOTED):
        yield *found.span(found.lastindex or 0), True
    elif re.search(_SETTINGS_FILE, path):
        if found := match(rf"{_YAML_PROPERTIES}[|>][+-]?\r?\n(( ++).*+\n?(?>\2.*+\n?)*+)"):
            for line in re.compile(r"\S[^\r\n]*").finditer(text, *found.span(1)):
                yield *line.span(), True
        elif found := match(r"""(?<=:-)([^\s}]++)|(?<=[^=]>)([^<\n]++)|(?<==)([^\s"';]++)"""):
            yield *found.span(found.lastindex or 0), True
        elif found := match(rf"""{_YAML_PROPERTIES}([^\s"'#\[|>]\S*+(?>[ \t]++[^\s#]\S*+)*+)"""):
            yield *found.span(1), True
    # In code, what is not quoted is an expression.
    elif re.search(_PROSE_FILE, path) and (found := match(_YAML_PROPERTIES + _WORD)):
        goes_on = text[at] == " " and re.match(r" \w", text[found.end() : found.end() + 2])
        if not goes_on or (len(found[1]) >= 10 and not found[1].isalpha()):  # else it begins a sentence
            yield *found.span(1), False


def _is_secret(name: str, value: str, as_setting: bool) -> bool:
    if MASK in value or re.search(_PLACEHOLDER, value) or not re.search(r"\w", value):
        return False
    looks_random = " " not in value and bool(re.search(r"[0-9]", value) and re.search(r"[A-Za-z]", value))
    if not re.search(_CHOSEN_NAME, name.lower()):  # most values of a `token` are a parser's, or an example's
        return looks_random and len(value) >= 16
    if looks_random:
        return True
    # What is left may be a field's name, as in `PASSWORD = "password"`, or a label, as in "Wrong password".
    is_own_name = re.sub(r"[\W_]", "", value.lower()) in re.sub(r"[\W_]", "", name.lower())
    is_label = not value.isascii() or bool(re.match(r"[A-Z][a-z]*(?:[ :.-]|$)", value))
    is_setting_name = name.isupper() or (as_setting and bool(re.fullmatch(r"[a-z0-9_.-]+", name)))
    if is_own_name or (is_label and not name.isupper()):
        return False
    return is_setting_name or (as_setting and " " not in value)


def _mask_key(match: re.Match[str]) -> str:
    if not re.search(r"[A-Za-z0-9+/]{30}", match[2]):
        return match[0]  # code that handles keys, between its two marker strings
    return match[1] + re.sub(r"[A-Za-z0-9+/=]{8,}", MASK, match[2])
