"""The paths, links, names and commands in a document's text, whether or not they name anything."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.fences import markdown_lines
from palace_core.index.records import Symbol
from palace_core.review.docs.documents import RST
from palace_core.syntax.languages import language_of
from palace_core.text import split_lines

PATH, LINK, SYMBOL, TARGET, SCRIPT = "path", "link", "symbol", "target", "script"

_SILENCE = re.compile(r"(?:<!--|\{/\*|^\s*\.\.)\s*palace-ignore(-file)?(?![\w-])")
_CODE_SPAN = re.compile(r"(?P<role>:[\w:-]{1,30}:)?(?<!`)(`++)(?P<code>[^`]{1,400}+)\2(?P<link>_)?")
_DIRECTIVE = re.compile(r"\s*+(?:\.\. ([\w:-]+)::|:::)\s*+[\"']?([^\s\"']*)")
# How MkDocs, mdBook, VitePress and markdown-include put a file into a page, inside a block of code or not.
_INCLUDE = re.compile(
    r"(?:(?<![;-])-++8<-++\s++[\"']|\{\{\s*+#(?:rustdoc_include|include|playground)\s++|^\s*+<<<\s++(?:@/)?|\{[!*][>+]?\s*+)"
    r"([\w./][\w./@+-]*\.[A-Za-z]\w*+)"
)
_SNIPPETS_MARK = re.compile(r"\s*+-++8<-++\s*+")  # alone on its line, it opens or closes a list of files
_TOC_ENTRY = re.compile(r"\s*+(?:[^<>]*+<([^<>:*]++)>|([^\s<>:*][^<>:*]*+))\s*+")
_LINKS = re.compile(
    r"\]\(\s*<([^<>]{1,400})>|\]\(\s*((?>[^\s()]++|\([^\s()]*+\))++)|^\s*\[[^\]^]++\]:\s++(\S++)"
    r"|\b(?:href|src)=[\"']([^\"'{}]++)[\"']|(https?://[^\s<>()\[\]\"'`]*[\w/])"
)
_BARE_PATH = re.compile(
    r"(?<![\w./@~$:{}<>*+\\-])(@?)(/?(?>[\w.-]++/)*+[\w.-]{0,100}\.[A-Za-z]\w*+)(?![/(*-])"
)
_WORD = re.compile(r"[^\s\"'`=,;|&]++")
_PATH = re.compile(r"(?>[\w.@+\-\[\]()]++/?)++")
_PLACE_IN_FILE = re.compile(r"(?::|#L)\d[\d:,L–-]*$")
_NAME = r"[^\W\d][\w$]*+(?>(?:\.|::|#|->|\\)[^\W\d][\w$]*+)*+[!?]?"
_SYMBOL = re.compile(rf"(?:[@<~.#*&]|new |await |class |def |func |fn )?({_NAME})(?:[(<].*|\s*/?>)?")
_IN_FILE = re.compile(rf"([\w.@/\[\]()+-]+\.\w+)(?:::?|#)({_NAME})(?:\(.*)?")
_TAKE_A_VALUE = "-C|-f|--filter|-F|--prefix|--dir|--cwd|--workspace|workspace"
_TASK = re.compile(
    r"(?<![\w./-])(?:(g?make|just)|npm(?= +(?:run|test|start|-))|pnpm|yarn|bun)"
    rf"(?> +(?:{_TAKE_A_VALUE}) +\S+| +-\S+| +\w+=\S*| +run(?:-script)?\b)*+"
    r" +([A-Za-z][\w:./-]*+)(?![=<{*$])"
)
_COMMAND_BLOCKS = re.compile(
    "|(ba|z|fi)?sh|(power)?shell|shell-session|console|terminal|te?xt|plain(text)?|tree|none"
)
_TOCTREE, _SNIPPETS = "{toctree", "--8<--"  # these stand for a language, in blocks that list files
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "parsed-literal", "console")
_FILE_DIRECTIVES = ("include", "literalinclude", "image", "figure")
_OBJECT_DIRECTIVES = ("class", "exception", "function", "method", "classmethod", "attribute", "data")
_PROSE_ROLES = ("ref", "term", "rfc", "pep", "ticket", "issue", "guilabel", "kbd", "option")


class WrittenReference(NamedTuple):
    """A path, link, name or command in a document. Lines and columns count from 1."""

    line: int
    column: int
    text: str
    kind: str
    in_block: bool = False


class Name(NamedTuple):
    """`Owner.name`, `package.module.name` or `path::name`, in parts."""

    file: str | None
    owners: list[str]
    bare: str

    @classmethod
    def parse(cls, text: str) -> "Name":
        placed = re.fullmatch(r"([^:#]+\.\w+)(?:::?|#)(.+)", text)
        file, name = (placed[1], placed[2]) if placed and language_of(placed[1]) != "other" else (None, text)
        *owners, bare = re.split(r"\.|::|#|->|\\", name)
        return cls(file and file.removeprefix("./"), owners, bare)

    def fits(self, symbol: Symbol) -> bool:
        if symbol.name != self.bare or (self.file and not f"/{symbol.path}".endswith(f"/{self.file}")):
            return False
        around = re.split(r"[/.]", f"{symbol.path.rpartition('.')[0]}.{symbol.parent or ''}")
        return all(owner in around for owner in self.owners)


_Found = Iterator[tuple[int, str, str]]  # the offset in a line, the text and its kind


def references_in(path: str, text: str) -> list[WrittenReference]:
    """Return a document's references to code, in order, without those that `palace-ignore` silences."""
    lines = split_lines(text)
    is_rst = path.lower().endswith(RST)
    found: list[WrittenReference] = []
    silent = in_silent_block = False
    for number, line, block in _rst_lines(lines) if is_rst else _markdown_lines(lines):
        if block is None and "palace-ignore" in line and (comment := _silencing(line)):
            if comment[1]:
                return []
            silent = not line[: comment.start()].strip()  # alone on its line, it is about the next one
        elif block is not None:
            in_silent_block, silent = in_silent_block or silent, False
            if not in_silent_block:
                found += [
                    WrittenReference(number, at + 1, text, kind, True)
                    for at, text, kind in _in_block(line, block)
                ]
        elif line.strip():
            if not silent:
                found += [
                    WrittenReference(number, at + 1, text, kind) for at, text, kind in _in_prose(line, is_rst)
                ]
            silent = in_silent_block = False
    return sorted(set(found))


def references_on(path: str, line: str) -> _Found:
    """Return the references to code on one line of a document, read as prose."""
    return _in_prose(line, path.lower().endswith(RST))


def is_code_shaped(name: str) -> bool:
    """Whether a name could not be an ordinary word: `make_token`, `TokenStore`, `Door.close`."""
    return re.search(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w(\.|::|#)\w", name) is not None


def task_named(text: str) -> tuple[str, str]:
    """Split a command such as `npm run build` into its program and its task."""
    words = text.split()
    return words[0], words[-1]


def _silencing(line: str) -> re.Match[str] | None:
    return _SILENCE.search(_CODE_SPAN.sub(_blank, line))  # in backticks, it is only being talked about


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _markdown_lines(lines: list[str]) -> Iterator[tuple[int, str, str | None]]:
    """Yield each line's number, its text, and the language of its code block (None in prose)."""
    in_snippets = False
    for number, (line, role, language) in enumerate(markdown_lines(lines), 1):
        if "8<" in line and _SNIPPETS_MARK.fullmatch(line):
            in_snippets = not in_snippets
        elif role == "code":
            yield number, line, _SNIPPETS if in_snippets else language
        elif role in ("prose", "comment"):
            yield number, line, _SNIPPETS if in_snippets and " " not in line.strip() else None
        elif role == "opening" and (language[1:] in _FILE_DIRECTIVES or "file=" in line):
            yield number, re.sub(r"[`~]|\bfile=", lambda mark: " " * len(mark[0]), line), None


def _rst_lines(lines: list[str]) -> Iterator[tuple[int, str, str | None]]:
    margin, language = 0, None
    for number, line in enumerate(lines, 1):
        words = line.lstrip()
        indent = len(line) - len(words)
        if language is not None and (not words or indent > margin):
            yield number, line, language
            continue
        directive = _DIRECTIVE.match(line) if words.startswith(".. ") else None
        if directive and directive[1] in _CODE_DIRECTIVES:
            margin, language = indent, directive[2].lower()
        elif directive and directive[1] == "toctree":
            margin, language = indent, _TOCTREE
        else:
            margin, language = indent, "" if words.endswith("::") and not directive else None
            yield number, line, None


def _in_block(line: str, language: str) -> _Found:
    if included := _INCLUDE.search(line):
        yield included.start(1), included[1], PATH
    elif language == _TOCTREE:
        if (entry := _TOC_ENTRY.fullmatch(line.rstrip())) and entry.lastindex:
            yield entry.start(entry.lastindex), entry[entry.lastindex], LINK
    elif language == _SNIPPETS:
        if not line.lstrip().startswith(";") and (path := _path_in(line.strip().partition(":")[0])):
            yield line.index(path), path, PATH
    elif _COMMAND_BLOCKS.fullmatch(language):
        yield from _in_command(line)


def _in_prose(line: str, is_rst: bool) -> _Found:
    if ("{" in line or "<" in line) and "`" not in line and (included := _INCLUDE.search(line)):
        yield included.start(1), included[1], PATH
        return
    if "::" in line and (directive := _DIRECTIVE.match(line)) and directive[2]:
        name = directive[1] or ""
        if name in _FILE_DIRECTIVES:
            yield directive.start(2), directive[2], LINK
            return
        if name.startswith("auto") or line.startswith("::: "):
            yield directive.start(2), directive[2], SYMBOL
        elif name.removeprefix("py:") in _OBJECT_DIRECTIVES and (described := re.match(_NAME, directive[2])):
            yield directive.start(2), described[0], SYMBOL
    if "`" in line:
        for span in _CODE_SPAN.finditer(line):
            yield from ((span.start("code") + at, text, kind) for at, text, kind in _in_span(span, is_rst))
        line = _CODE_SPAN.sub(_blank, line)
    if "/" in line or "]" in line or "=" in line:
        for link in _LINKS.finditer(line):
            group = link.lastindex or 0
            if not re.match(r"(?!mdc:|https?://\S+/(blob|tree)/)(\w+:|//)", link[group]):
                yield link.start(group), link[group], LINK
        line = _LINKS.sub(_blank, line)
    if "/" in line or "@" in line:  # `@AGENTS.md` is how agents' instructions include a file
        yield from ((m.start(2), m[2], PATH) for m in _BARE_PATH.finditer(line) if m[1] or "/" in m[2])


def _in_span(span: re.Match[str], is_rst: bool) -> _Found:
    code, role = span["code"], (span["role"] or "").strip(":").rpartition(":")[2]
    start, end = len(code) - len(code.lstrip()), len(code.rstrip())
    if is_rst and (role or span["link"]) and (titled := re.search(r"<([^<>]+)>$", code)):
        start, end = titled.span(1)
    elif is_rst and span["link"]:
        return
    text = code[start:end]
    if role in ("doc", "download") or (is_rst and span["link"]):
        yield start, text, LINK
    elif role not in _PROSE_ROLES:
        yield from ((start + at, found, kind) for at, found, kind in _in_code(text, bool(role)))


def _in_code(code: str, surely_code: bool) -> _Found:
    """Yield the offset, text and kind of each reference in one span of inline code."""
    if (placed := _IN_FILE.fullmatch(code)) and language_of(placed[1]) != "other":
        yield 0, placed[1], PATH
        yield 0, code[: placed.end(2)], SYMBOL
        return
    if symbol := _SYMBOL.fullmatch(code):
        name, called = symbol[1], code[symbol.end(1) :].startswith("(")
        is_file = "." in name and not called and language_of(name) != "other"
        if not is_file and (surely_code or called or is_code_shaped(name) or name[0].isupper()):
            yield symbol.start(1), name, SYMBOL
        if called:
            return
    if " " in code:
        yield from _in_command(code)
        if re.fullmatch(r"[\w .-]+/[\w ./-]+\.\w+", code):
            yield 0, code, PATH
    elif path := _path_in(code):
        yield code.index(path), path, PATH


def _in_command(line: str) -> _Found:
    """Yield the offset, text and kind of each task and path in a command line or a drawn file tree."""
    line = re.split(r"(?:^|\s)#\s", line, maxsplit=1)[0]
    for task in _TASK.finditer(line):
        yield task.start(), task[0].rstrip(".:"), TARGET if task[1] else SCRIPT
    for word in _WORD.finditer(line) if "/" in line or "." in line else ():
        if path := _path_in(word[0].rstrip(".:)").lstrip("(")):
            yield word.start() + word[0].index(path), path, PATH


def _path_in(word: str) -> str | None:
    """Return the path that a word starts with, minus any line number or wildcard part, or None."""
    word = _PLACE_IN_FILE.sub("", word.partition("::")[0]).removeprefix("@")
    if wild := re.search(r"[*{<$]|\.\.\.|…", word):
        word = word[: word.rfind("/", 0, wild.start()) + 1]
    plain = word.removeprefix("/")
    if _PATH.fullmatch(plain) and re.search(r"\w/|/\w|\.[A-Za-z]\w*$|^[A-Z][a-z]+file$", plain):
        return word
    return None
