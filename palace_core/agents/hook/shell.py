"""The files that a shell command reads or writes, guessed from its text. Nothing is run or expanded."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.paths import native_path

_LONGEST = 100_000  # characters of a command, and of its output, that are looked at
_MOST_WORDS = 1000
_MOST_MATCHED = 3  # files in a search's output; the agent has only skimmed a longer list

_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string", "sls", "findstr")
_READERS = (
    *("cat", "tac", "nl", "head", "tail", "less", "more", "bat", "batcat", "sed", "gsed", "awk", "gawk"),
    *("perl", "cut", "sort", "diff", "jq", "yq", "get-content", "gc", "type"),
)
_GIT_READERS = ("show", "diff", "blame", "grep")
_GIT_LOOKERS = ("status", "log", "branch", "ls-files", "rev-parse", "add", "fetch", "push")
_LOOKERS = (
    "ls",
    "dir",
    "tree",
    "find",
    "pwd",
    "echo",
    "wc",
    "uniq",
    "which",
    "stat",
    "true",
    "sleep",
    "done",
)
_MAY_WRITE = ("sed", "gsed", "awk", "gawk", "yq", "sort", "find")
_WRITERS = ("tee", "set-content", "add-content", "out-file")
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
_MOVES = ("cd", "pushd", "set-location")
# What may stand before the program: a keyword, a wrapper with its flags and numbers, or a variable.
_PREFIX = r"[{!]|do|then|else|if|while|sudo|env|time|timeout|nice|command|exec|-.*|[\d.]+[smh]?|\w+=.*"
_NAMES_ONLY = r"-[a-zA-Z]*[lLcq][a-zA-Z]*|--(files.*|count|quiet)"
_IN_PLACE = r"-[nprsuzE0]*i.*|--in-place.*"
_WRITING_FLAG = rf"{_IN_PLACE}|-o|-delete|-exec.*"

_TOKEN = r"""(?sx)
    \#[^\n]*                                                       # a comment
  | (?P<heredoc> <<-?[ \t]*(?!<)['"\\]?(?P<end>\w+)['"]? )
  | (?P<operator> \d?>>?\|? | &>>? | <+ | [;&|()`\n] )
  | (?P<word> (?: '[^']*' | "(?:[^"\\]|\\.)*" | \\. | [^\s;&|()<>`'"\\] )+ )
"""


class FileUse(NamedTuple):
    folder: str  # where the command's own `cd` had led by then; empty if it had none
    path: str
    edited: bool


def files_in(command: str, output: str, *, windows: bool = False) -> tuple[list[FileUse], str]:
    """Return the words of a shell command that may name files, and its working folder after any `cd`.

    With `windows`, a backslash separates folders and escapes nothing.
    """
    found: list[FileUse] = []
    folders = [""]  # one for each open subshell
    words: list[str] = []
    redirect = ""
    for operator, word in _tokens(command[:_LONGEST].replace("\\", "/") if windows else command[:_LONGEST]):
        if word and redirect:
            if redirect != "<<<":
                found.append(FileUse(folders[-1], word, ">" in redirect))
        elif word:
            words.append(word)
        redirect = operator if "<" in operator or ">" in operator else ""
        if operator and not redirect:
            program, arguments = _program(words)
            if program in _MOVES and arguments:
                folders[-1] = os.path.normpath(os.path.join(folders[-1], native_path(arguments[-1])))
            found += _uses(folders[-1], program, arguments, output)
            words = []
            if operator == "(":
                folders.append(folders[-1])
            elif operator == ")" and len(folders) > 1:
                folders.pop()
    return list(dict.fromkeys(found))[:_MOST_WORDS], folders[0]


def only_looks(command: str) -> bool:
    """Whether a shell command is read-only: it runs only known readers, and redirects into no file."""
    words: list[str] = []
    is_redirected = False
    for operator, word in _tokens(re.sub(r"\d?>&\d", " ", command[:_LONGEST])):
        if is_redirected and word.lower() not in ("/dev/null", "nul", "$null"):
            return False
        is_redirected = ">" in operator
        words += [word] if word else []
        if operator and not is_redirected and "<" not in operator:
            program, arguments = _program(words)
            if program == "git":
                program = (
                    "cat" if arguments[:1] and arguments[0] in (*_GIT_READERS, *_GIT_LOOKERS) else program
                )
            writes = program in _MAY_WRITE and any(re.fullmatch(_WRITING_FLAG, word) for word in arguments)
            if writes or program not in ("", *_SEARCHERS, *_READERS, *_MOVES, *_LOOKERS) or program == "perl":
                return False
            words = []
    return True


def _tokens(command: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of an operator and a word, one of them empty. The text of a here-document is skipped."""
    token, position = re.compile(_TOKEN), 0
    ends: list[str] = []
    while found := token.search(command, position):
        position = found.end()
        if found["heredoc"]:
            ends.append(found["end"])
        elif found["operator"] or found["word"]:
            yield found["operator"] or "", _unquoted(found["word"] or "")
        while found["operator"] == "\n" and ends:
            last = re.compile(rf"(?m)^\t*{ends.pop(0)}\r?$").search(command, position)
            position = last.end() if last else len(command)
    yield ";", ""


def _unquoted(word: str) -> str:
    def plain(part: re.Match[str]) -> str:
        return part[1] or re.sub(r'\\(["\\$`])', r"\1", part[2] or "") or (part[3] or "").strip("\n")

    if not any(mark in word for mark in "'\"\\"):
        return word
    return re.sub(r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)""", plain, word)


def _program(words: list[str]) -> tuple[str, list[str]]:
    for place, word in enumerate(words):
        if not re.fullmatch(_PREFIX, word):
            return os.path.basename(word).lower().removesuffix(".exe"), words[place + 1 :]
    return "", []


def _uses(folder: str, program: str, arguments: list[str], output: str) -> list[FileUse]:
    def has(flag: str) -> bool:
        return any(re.fullmatch(flag, word) for word in arguments)

    paths = [word for word in arguments if not word.startswith("-")]
    if program in _SHELLS and paths and has(r"(?i)-[a-z]*c|-command"):
        inner = files_in(paths[0], output)[0]
        return [use._replace(folder=os.path.join(folder, use.folder)) for use in inner]
    if program == "git" and (action := next((word for word in paths if word in _GIT_READERS), "")):
        program = "grep" if action == "grep" else "cat"
        paths = [word.rpartition(":")[2] for word in paths]  # as in HEAD:path
    if program in _SEARCHERS:
        paths = [] if has(_NAMES_ONLY) else [*paths, *_matched(output)]
    elif program not in _READERS and program not in _WRITERS:
        return []
    edited = program in _WRITERS or (program in ("sed", "gsed", "perl") and has(_IN_PLACE))
    return [FileUse(folder, path, edited) for path in paths]


def _matched(output: str) -> list[str]:
    """Return the files in a search's `path:…` lines, if they are few."""
    paths = dict.fromkeys(
        re.findall(r"(?m)^(?:Output: )?((?:[A-Za-z]:)?[^\s:]{1,300}[./][^\s:]{1,99}):", output[:_LONGEST])
    )
    return list(paths) if len(paths) <= _MOST_MATCHED else []
