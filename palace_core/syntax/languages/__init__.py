"""Which language a file is written in."""

_CODE = {
    "python": "py pyi pyw ipynb",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "kotlin": "kt kts",
    "scala": "scala sc sbt",
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh",
    "csharp": "cs csx",
    "swift": "swift",
    "ruby": "rb rake gemspec ru",
    "php": "php phtml",
    "dart": "dart",
    "elixir": "ex exs",
    "lua": "lua",
    "haskell": "hs",
    "zig": "zig",
    "bash": "sh bash zsh ksh bats",
}
_CODE_WITHOUT_GRAMMAR = {
    "assembly": "s asm",
    "clojure": "clj cljs cljc",
    "elm": "elm",
    "erlang": "erl hrl",
    "fortran": "f f90",
    "fsharp": "fs fsx",
    "groovy": "groovy",
    "julia": "jl",
    "lisp": "lisp el scm rkt",
    "nim": "nim",
    "objective-c": "m mm",
    "ocaml": "ml mli",
    "perl": "pl pm",
    "powershell": "ps1 psm1",
    "protobuf": "proto",
    "r": "r",
    "solidity": "sol",
    "sql": "sql",
    "svelte": "svelte",
    "terraform": "tf",
    "vim": "vim",
    "vue": "vue astro",
}
_PROSE = {"markdown": "md mdx markdown", "rst": "rst", "asciidoc": "adoc", "text": "txt"}
_DATA = {
    "cmake": "cmake",
    "css": "css scss sass less",
    "csv": "csv tsv",
    "gettext": "po pot",
    "html": "html htm",
    "ini": "ini cfg conf properties",
    "json": "json jsonc json5",
    "make": "mk",
    "toml": "toml",
    "xml": "xml svg csproj plist",
    "yaml": "yml yaml",
}
_BY_EXTENSION = {
    extension: language
    for table in (_CODE, _CODE_WITHOUT_GRAMMAR, _PROSE, _DATA)
    for language, extensions in table.items()
    for extension in extensions.split()
}
_BY_NAME = {
    "makefile": "make",
    "dockerfile": "docker",
    "cmakelists.txt": "cmake",
    "rakefile": "ruby",
    "gemfile": "ruby",
    ".bashrc": "bash",
    ".zshrc": "bash",
}
_BY_INTERPRETER = {"python": "python", "node": "javascript", "ruby": "ruby", "lua": "lua", "php": "php"}
_CPP_SIGNS = ("\nnamespace ", "\ntemplate <", "\ntemplate<", "\nclass ", "public:\n", "std::")

PARSED = frozenset(_CODE)
CODE = PARSED | frozenset(_CODE_WITHOUT_GRAMMAR)
PROSE = frozenset(_PROSE)
NAMES = frozenset(_BY_EXTENSION.values()) | frozenset(_BY_NAME.values())


def language_of(path: str, text: str = "") -> str:
    """The language of a file, or `other`. Its text settles the cases that its name leaves open."""
    name = path.rpartition("/")[2].lower()
    extension = name.rpartition(".")[2] if "." in name else ""
    language = _BY_NAME.get(name) or _BY_EXTENSION.get(extension)
    if extension == "h" and any(sign in text for sign in _CPP_SIGNS):
        return "cpp"
    if language == "text" and ("\n====" in text[:2000] and "\n.. " in text):
        return "rst"  # Sphinx projects may keep their pages in .txt files
    if language is None and text.startswith("#!"):
        line = text[:100].partition("\n")[0]
        for interpreter, scripted in _BY_INTERPRETER.items():
            if interpreter in line:
                return scripted
        if any(word.endswith(("/sh", "bash", "zsh")) or word == "sh" for word in line.split()):
            return "bash"
    return language or "other"


def languages_named(name: str) -> frozenset[str]:
    """The languages that a user means by a name or an extension; empty if there is none."""
    name = name.lower().lstrip(".")
    name = {"c#": "csharp", "shell": "bash", "golang": "go"}.get(name, name)
    language = name if name in NAMES or name == "other" else _BY_EXTENSION.get(name)
    if language is None:
        return frozenset()
    return frozenset({language, "tsx"} if language == "typescript" else {language})
