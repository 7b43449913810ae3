"""Python, read by the interpreter's own parser, whose tree already leaves out all formatting."""

import ast
import re
import threading
import warnings

from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.language import Language

_FILE_NAME = "<palace snippet>"
_FIRST_CODE = re.compile(r"^([ \t]*+)[^#\s]", re.MULTILINE)
_DIRECTIVE = re.compile(r"^#(?:!.*|.*\bcoding[:=].*| *(?:cython|distutils):.*)", re.MULTILINE)
_DOCUMENTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSING = threading.Lock()  # before 3.13, two threads in `ast.parse` can corrupt its depth counter


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    try:
        return _flattened(snippet, rename)
    except (IndentationError, ValueError, RecursionError, MemoryError):
        return None
    except SyntaxError:  # perhaps written for another version of Python, which the grammar may know
        from palace_core.syntax.canonical.tree import Flattener

        return Flattener.tokens(language, snippet, rename)


def _flattened(snippet: str, rename: str | None) -> list[str]:
    """The snippet's syntax tree, flattened, without docstrings. Raises what `ast.parse` raises."""
    statements = _parse(snippet)
    if not statements:
        return []
    flat = _DIRECTIVE.findall(snippet)
    pending: list[object] = [statements]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.Constant):
            value = item.value
            flat += ("=", hex(value) if type(value) is int else repr(value))
        elif isinstance(item, ast.AST):
            flat.append(type(item).__name__)
            _simplify(item)
            pending += [getattr(item, field, None) for field in item._fields]
        elif isinstance(item, list):
            flat.append(f"[{len(item)}")
            pending += item
        else:
            flat.append(PLACEHOLDER if rename and item == rename else repr(item))
    return flat


def _parse(snippet: str) -> list[ast.stmt]:
    # Dedenting would alter the strings that span lines, so an indented snippet gets a block to sit in.
    first = _FIRST_CODE.search(snippet)
    indented = bool(first and first[1])
    with _PARSING:
        warnings.filterwarnings("ignore", module=_FILE_NAME)  # such as for a bad escape in a string
        body = ast.parse(f"if 1:\n{snippet}\n" if indented else snippet, _FILE_NAME).body
    if indented and len(body) == 1 and isinstance(body[0], ast.If) and not body[0].orelse:
        return body[0].body
    return body


def _simplify(node: ast.AST) -> None:
    """Normalise a node in place: drop its docstring, and undo changes that formatters make to the tree."""
    if isinstance(node, _DOCUMENTED):
        if ast.get_docstring(node, clean=False) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    elif isinstance(node, ast.Expr):
        # A string that stands alone documents a module or an attribute, and gets re-indented.
        if isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = " ".join(node.value.value.split())
    elif isinstance(node, ast.Delete) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple):
        node.targets = node.targets[0].elts
