"""The registry of languages, and which one a file is written in.

Each folder's `__init__.py` defines one `Language` or more, and is loaded by every command. The rest of the
folder is loaded on need. `docs/languages.md` says what it may hold.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from palace_core.syntax.language import Language

# Where two claim a file, the earlier has it.
_FOLDERS = """bash objc c components csharp dart data docker ecmascript elixir go graphql haskell java kotlin
lua make php powershell prisma prose protobuf python ruby rust scala sql swift terraform zig"""
# Languages that are recognised and searched, but have no symbols.
_OTHER_CODE = {
    "assembly": "s asm", "clojure": "clj cljs cljc", "elm": "elm", "erlang": "erl hrl", "fortran": "f f90",
    "fsharp": "fs fsx", "groovy": "groovy", "julia": "jl", "lisp": "lisp el scm rkt", "nim": "nim",
    "ocaml": "ml mli", "perl": "pl pm", "r": "r", "solidity": "sol", "vim": "vim",
}  # fmt: skip
_OTHER_DATA = {
    "css": "css scss sass less", "csv": "csv tsv", "gettext": "po pot", "html": "html htm",
    "ini": "ini cfg conf properties", "xml": "xml svg csproj plist",
}  # fmt: skip
_ALL = [
    *(
        language._replace(folder=folder)
        for folder in _FOLDERS.split()
        for language in vars(import_module(f"palace_core.languages.{folder}")).values()
        if isinstance(language, Language)
    ),
    *(Language(name, extensions) for name, extensions in _OTHER_CODE.items()),
    *(Language(name, extensions, "data") for name, extensions in _OTHER_DATA.items()),
    Language("asciidoc", "adoc", "prose"),
    Language("text", "txt", "prose"),
    Language("cmake", "cmake", "data", file_names="cmakelists.txt"),
]
_BY_EXTENSION = {word: spec.name for spec in _ALL for word in spec.extensions.split()}
_BY_FILE_NAME = {word: spec.name for spec in _ALL for word in spec.file_names.split()}
_BY_INTERPRETER = {word: spec.name for spec in _ALL for word in spec.interpreters.split()}
_BY_ALIAS = {word: spec.name for spec in _ALL for word in spec.aliases.split()}
_CLAIMS = {spec.name: spec.claims for spec in _ALL if spec.claims}

LANGUAGES: dict[str, Language] = {spec.name: spec for spec in _ALL}
NAMES = frozenset(LANGUAGES)
PARSED = frozenset(spec.name for spec in _ALL if spec.folder and spec.role != "prose")
CODE = frozenset(spec.name for spec in _ALL if spec.role == "code")
PROSE = frozenset(spec.name for spec in _ALL if spec.role == "prose")
COMPONENTS = {spec.name: f".{spec.extensions}" for spec in _ALL if spec.is_component}  # each with its ending
FOLDER_MODULES = frozenset(word for spec in _ALL for word in spec.conventions.folder_modules.split())
MANIFEST_NAMES = "|".join(dict.fromkeys(filter(None, (spec.conventions.manifests for spec in _ALL))))


def language_of(path: str, text: str = "") -> str:
    """Return a file's language, or `other`, by its name and, where that is ambiguous, by its text."""
    name = path.rpartition("/")[2].lower()
    extension = name.rpartition(".")[2] if "." in name else ""
    language = _BY_FILE_NAME.get(name)
    if text and not language:
        language = next((candidate for candidate, claims in _CLAIMS.items() if claims(extension, text)), None)
    language = language or _BY_EXTENSION.get(extension) or _BY_FILE_NAME.get(f"{name.partition('.')[0]}.*")
    if language is None and text.startswith("#!"):
        words = text[:100].partition("\n")[0].replace("/", " ").split()
        language = next(
            filter(None, (_BY_INTERPRETER.get(word.rstrip("0123456789.")) for word in words)), None
        )
    return language or "other"


def languages_named(name: str) -> frozenset[str]:
    """The languages that a user means by a name or an extension; empty if there is none."""
    name = name.lower().lstrip(".")
    language = name if name in NAMES or name == "other" else _BY_ALIAS.get(name) or _BY_EXTENSION.get(name)
    if language is None:
        return frozenset()
    return frozenset({language, "tsx"} if language == "typescript" else {language})


def module_of(language: str, module: str) -> ModuleType | None:
    """Import and return the module of that name from a language's folder, or None if it has none."""
    folder = language in LANGUAGES and LANGUAGES[language].folder
    name = f"palace_core.languages.{folder}.{module}"
    return import_module(name) if folder and find_spec(name) else None
