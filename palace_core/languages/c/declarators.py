"""Reading C and C++ declarators, in which the name sits at any depth: `*(*table[4])(int)`."""

import re

from tree_sitter import Node

_WRAPPERS = frozenset(
    f"{shape}_declarator"
    for shape in ("array", "attributed", "function", "init", "parenthesized", "pointer", "reference")
)
_MACRO = re.compile(rb"[A-Z][A-Z0-9_]{2,}")
_CONSTANT = re.compile(rb"\bconst(?:expr|init)?\b")
_GUARDED_NAME = re.compile(rb"\s*\((\w+)\)\s*\(")
_EXTERN = re.compile(rb"\bextern\b")
_WORD_ARGUMENT = re.compile(rb"[(,]\s*([A-Za-z_]\w*)\s*(?=[,)])")


def read_declarator(node: Node, declarator: Node, kind: str, source: bytes) -> tuple[str, str, bool]:
    """What a declarator of `node` declares: its qualified name, its kind, and whether it is only declared.

    `kind` is the query's guess: `function` for what has a body, `type` for a typedef, `variable` for any
    other declaration and `property` for a member. The kind is `ignore` for what is no symbol.
    """
    name, shape = _unwrap(declarator)
    path = source[name.start_byte : name.end_byte]
    converts = path.startswith(b"operator ") or b"::operator " in path
    if converts:
        path = path.partition(b"(")[0]
    elif name.has_error and b"operator" not in path:  # an unknown macro has run into the name
        path = path.rpartition(b">")[2].split()[-1] if path.rstrip(b"> ") == path and path else b""
    is_function = converts or (shape is not None and shape.type == "function_declarator")
    before = source[node.start_byte : declarator.start_byte]
    if kind == "type":
        return path.decode(errors="replace"), kind, False
    if is_function and shape and not before.strip() and _MACRO.fullmatch(path):
        if kind == "function":
            return _name_in_macro_call(source[name.end_byte : shape.end_byte], path), kind, False
        return "", "ignore", False
    if is_function and shape and (guarded := _GUARDED_NAME.match(source, name.end_byte, declarator.end_byte)):
        path = guarded[1]  # `int (min)()` and `void EXPORTED(run)()` read as functions that return functions
    if is_function:
        return path.decode(errors="replace"), "function", kind != "function"
    if kind == "function":
        # `SYSCALL(close) { ... }` reads as a type and a name in parentheses.
        called = declarator.type == "parenthesized_declarator"
        return path.decode(errors="replace"), kind if called else "ignore", False
    if declarator.type == "parenthesized_declarator" and shape is None and len(before.split()) < 2:
        return "", "ignore", False  # `MACRO(argument);`, as opposed to `static DEFINE_MUTEX(lock);`
    constant = _CONSTANT.search(before.partition(b"{")[0]) is not None
    if kind == "property":
        kind = "constant" if constant and b"static" in before else "field"
    elif constant:
        kind = "constant"
    return path.decode(errors="replace"), kind, _EXTERN.search(before) is not None


def _unwrap(declarator: Node) -> tuple[Node, Node | None]:
    """The name in a declarator, and the innermost declarator that says what it is."""
    shape = None
    while declarator.type in _WRAPPERS:
        if declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            shape = declarator
        inner = declarator.child_by_field_name("declarator")
        if inner is None:
            parts = [part for part in declarator.named_children if not part.type.startswith(("ms_", "attr"))]
            if not parts:
                break
            inner = parts[-1]
        declarator = inner
    return declarator, shape


def _name_in_macro_call(arguments: bytes, macro: bytes) -> str:
    """The function that a macro with a body defines: `Suite.Name` of `TEST(Suite, Name)`."""
    words = _WORD_ARGUMENT.findall(arguments) or [macro]
    name: bytes = b".".join(words) if len(words) == 2 and b"TEST" in macro else words[0]
    return name.decode()
