"""Erasing the minor details of Python."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator

from palace_core.syntax.minor.kinds import (
    ANNOTATIONS,
    LOCALS,
    MESSAGES,
    Surroundings,
    is_named_in,
    placeholders,
    takes_a_message,
)

Function = ast.FunctionDef | ast.AsyncFunctionDef
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Any other decorator may read the annotations, as those of web and command-line frameworks do.
_IGNORES_ANNOTATIONS = re.compile(
    r"(?:\w+\.)*(?:staticmethod|classmethod|(?:cached_)?property|setter|deleter|abstractmethod|override|final"
    r"|overload|cache|lru_cache|wraps|(?:async)?contextmanager|fixture|mark\.\w+|patch(?:\.\w+)?)"
).fullmatch
# In such a file, even a function without a decorator may be handed to code that reads its annotations.
_READS_ANNOTATIONS = re.compile(
    r"^\s*(?:from|import) +(?:fastapi|typer|litestar|ninja|strawberry|pydantic\w*|\w*injector|dishka"
    r"|beartype|typeguard|[cC]ython|numba|torch|langchain\w*|mcp|fastmcp|cyclopts|fire|tyro|dagster)\b"
    r"|get_type_hints|get_annotations|__annotations__|\.annotation\b|singledispatch",
    re.MULTILINE,
).search
_SEES_LOCALS = frozenset({"locals", "vars", "dir", "eval", "exec", "f_locals"})


def without(snippet: str, kinds: Collection[str], around: Surroundings) -> str:
    """Return Python code with these kinds of minor detail erased, or "" if it does not parse."""
    indented = bool(re.match(r"(?:\s*(?:#.*)?\n)*[ \t]", snippet))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"if 1:\n{snippet}" if indented else snippet)
        if ANNOTATIONS in kinds and not _READS_ANNOTATIONS(around.file):
            _Annotations(around).visit(tree)
        if MESSAGES in kinds:
            _erase_messages(tree, around)
        if LOCALS in kinds:
            _number_locals(tree)
        return ast.unparse(ast.fix_missing_locations(tree))
    except (SyntaxError, ValueError, RecursionError):
        return ""


class _Annotations(ast.NodeTransformer):
    """Those of functions and their variables. A class's fields keep theirs, since dataclasses read them."""

    def __init__(self, around: Surroundings) -> None:
        self._in_function = False
        self._casts = {"typing.cast", "t.cast"}
        if re.search(r"^from typing import (?:\([^)]*|.*)\bcast\b", around.file, re.MULTILINE):
            self._casts.add("cast")

    def visit(self, node: ast.AST) -> ast.AST | None:
        was_in_function = self._in_function
        if isinstance(node, Function | ast.ClassDef):
            self._in_function = not isinstance(node, ast.ClassDef)
        self.generic_visit(node)
        self._in_function = was_in_function
        if isinstance(node, Function):
            return self._function(node)
        if isinstance(node, ast.AnnAssign) and self._in_function:
            node.annotation = ast.Constant(None)
            return ast.Assign([node.target], node.value) if node.value else node
        if isinstance(node, ast.Call) and len(node.args) == 2 and ast.unparse(node.func) in self._casts:
            return node.args[1]
        return node

    @staticmethod
    def _function(node: Function) -> Function | None:
        decorators = [ast.unparse(getattr(decorator, "func", decorator)) for decorator in node.decorator_list]
        if any(name.rpartition(".")[2] == "overload" for name in decorators):
            return None
        parameters = _parameters(node.args)
        annotations = filter(None, [node.returns, *(parameter.annotation for parameter in parameters)])
        carry_values = any(
            re.search(r"Annotated|\w\(", ast.unparse(annotation)) for annotation in annotations
        )
        if all(map(_IGNORES_ANNOTATIONS, decorators)) and not carry_values:
            node.returns = None
            for parameter in parameters:
                parameter.annotation = None
        return node


def _parameters(arguments: ast.arguments) -> list[ast.arg]:
    return [node for node in ast.iter_child_nodes(arguments) if isinstance(node, ast.arg)]


def _erase_messages(tree: ast.AST, around: Surroundings) -> None:
    for node in ast.walk(tree):
        arguments: list[ast.expr] = []
        if isinstance(node, ast.Assert) and node.msg:
            arguments = [node.msg]
        elif isinstance(node, ast.Call) and takes_a_message(ast.unparse(node.func)):
            named = [
                keyword.value for keyword in node.keywords if keyword.arg in ("msg", "message", "detail")
            ]
            arguments = named or node.args
        message = next(filter(None, (list(_literals(argument)) for argument in arguments)), [])
        for literal in message:
            pieces = literal.values if isinstance(literal, ast.JoinedStr) else [literal]
            words = [piece for piece in pieces if isinstance(piece, ast.Constant)]
            if any(around.is_only_a_message(str(piece.value)) for piece in words):
                for piece in words:
                    piece.value = placeholders(str(piece.value))


def _literals(node: ast.expr) -> Iterator[ast.expr]:
    """The strings that a message is put together from."""
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        yield node
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod):
        yield from _literals(node.left)
        yield from _literals(node.right) if isinstance(node.op, ast.Add) else ()
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "format":
        yield from _literals(node.func.value)


def _number_locals(tree: ast.AST) -> None:
    """Rename, in place, each name that is only ever a local variable to a numbered one. Parameters stay."""
    nodes = list(ast.walk(tree))
    if any(getattr(node, "id", getattr(node, "attr", "")) in _SEES_LOCALS for node in nodes):
        return
    kept = set(_free_names(tree, frozenset()))
    for node in nodes:
        if not isinstance(node, ast.Name | ast.ExceptHandler | ast.Attribute | ast.keyword | ast.Constant):
            # Parameters, definitions, imports, patterns, `global` and `nonlocal` hold names as strings.
            for _, value in ast.iter_fields(node):
                words = value if isinstance(value, list) else [value]
                kept.update(word.partition(".")[0] for word in words if isinstance(word, str))
    strings = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    numbers: dict[str, str] = {}
    for node in nodes:
        name = _name_of(node)
        if name and name not in kept and not name.startswith("__") and not is_named_in(name, strings):
            number = numbers.setdefault(name, f"__local{len(numbers)}")
            setattr(node, "id" if isinstance(node, ast.Name) else "name", number)


def _name_of(node: ast.AST) -> str | None:
    return (
        node.id if isinstance(node, ast.Name) else node.name if isinstance(node, ast.ExceptHandler) else None
    )


def _free_names(node: ast.AST, bound: frozenset[str]) -> Iterator[str]:
    """Yield the names that are used without being a local of an enclosing function or comprehension."""
    if (name := _name_of(node)) and name not in bound:
        yield name
    inside: list[ast.AST] = []
    own = bound
    if isinstance(node, Function):
        inside = list(node.body)
        own |= {name for statement in node.body for name in _assigned(statement)}
    elif isinstance(node, ast.ClassDef):
        inside, own = list(node.body), frozenset()
    elif isinstance(node, _COMPREHENSIONS):
        inside = list(ast.iter_child_nodes(node))
        own |= {name for clause in node.generators for name in _assigned(clause.target)}
        yield from _free_names(node.generators[0].iter, bound)  # it is evaluated outside
    for child in ast.iter_child_nodes(node):
        yield from _free_names(child, own if child in inside else bound)


def _assigned(node: ast.AST) -> Iterator[str]:
    if isinstance(node, (Function, ast.ClassDef, ast.Lambda, *_COMPREHENSIONS)):
        return
    if (name := _name_of(node)) and not isinstance(getattr(node, "ctx", None), ast.Load):
        yield name
    for child in ast.iter_child_nodes(node):
        yield from _assigned(child)
