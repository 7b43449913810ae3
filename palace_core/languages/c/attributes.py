"""Spotting the macros that stand for attributes in C and C++, as in `class API Store` or `int __init run()`.

Nothing is expanded. A word that is spelt like a macro is taken for an attribute if, by its neighbours, it can
be neither a type nor the name being declared.
"""

import re
from collections.abc import Iterator

_ARGUMENTS = rb"\s?\((?>[^()]++|\((?>[^()]++|\((?>[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_MACRO = re.compile(
    rb" {16}[ \n]*+|"  # most of the code has been blanked, and one match crosses it sooner than many failures
    rb"\b(?=[A-Z_na])(?:(?P<certain>no(?:inline|trace|instr|kprobe_inline)\w*|asmlinkage|a\w+_n(?:onnull|ullable)"
    rb"|_N(?:onnull|ullable)|[A-Z]+API|CALLBACK|__(?:stdcall|cdecl|user|iomem|rcu|percpu|packed))"
    rb"|_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]*+|[A-Z]*(?:API|CALL|EXPORT)|__++[a-z][a-z_]*+(?<!_t))\b"
    rb"(?=(?P<arguments>%s)?\s*+(?P<after>\w++|::|.|))" % _ARGUMENTS
)
_PARAMETERS = re.compile(rb"\s?\(\s*+(?:void\s*\)|[A-Za-z_][\w:]*+[\s*&]++[A-Za-z_])")
_DECLARATION = re.compile(
    rb"(?:class|struct|enum|union|namespace|template|typedef|using|static|inline|extern|explicit"
    rb"|constexpr|virtual|friend|void|public|private|protected)\b|(?:[A-Z][A-Z0-9_]++\s++){0,8}\}|\Z|\[\[|~"
    rb"|(?!operator\b)[\w:]++(?:<|[\s*&]++[A-Za-z_])"
)
_CLASS_HEAD = re.compile(rb"\w++\s*+(?:[{:<]|final\b)")
_LAST_TOKENS = re.compile(rb"\s*+(\w++|.|)\s*+(\w++|.|)\s*+(\w++|.|)")  # of reversed text
_TAGS = frozenset({b"class", b"struct", b"union", b"enum"})
_SPECIFIERS = frozenset(
    {b"static", b"extern", b"inline", b"const", b"constexpr", b"volatile", b"virtual", b"explicit"}
    | {b"friend", b"typedef", b"mutable", b"register", b"thread_local", b"return", b"new"}
)
_LOOK_BEHIND = 200


def attribute_macros(code: bytearray) -> Iterator[tuple[int, int]]:
    """Yield the span of each macro used as an attribute. Blank each span before asking for the next."""
    text = bytes(code)
    done = 0
    for macro in _MACRO.finditer(text):
        start, end = macro.span()
        if start < done or macro["after"] is None:  # the latter matched only blanks
            continue
        if macro["certain"]:
            yield start, end
        elif _is_attribute(macro, bytes(code[max(start - _LOOK_BEHIND, 0) : start])):
            done = max(end, macro.end("arguments"))
            yield start, done


def _is_attribute(macro: re.Match[bytes], preceding: bytes) -> bool:
    arguments, after = macro.group("arguments", "after")
    tokens = _LAST_TOKENS.match(preceding[::-1])
    assert tokens
    before, second, third = (token[::-1] for token in tokens.groups())
    rest = macro.start("after")
    if before in _TAGS:  # `class API Store {`, but not `struct STORE_T store;`
        return bool(arguments) or _CLASS_HEAD.match(macro.string, rest) is not None
    if before in (b")", b"]", b"override", b"noexcept", b"final") or (before, second) == (b"const", b")"):
        return _is_word(after) or after in (b";", b"{", b"=", b":")
    if before == b"}" and after == b";":  # `} __aligned(8);`, but not `} STORE_T;`
        return bool(arguments) or macro[0].startswith(b"__")
    typed = (_is_word(before) and before not in _SPECIFIERS) or before in (b"*", b"&")
    if arguments and typed and _PARAMETERS.match(arguments):
        return False  # the function itself
    if arguments and _is_word(after) and before in (b"", b";", b"{", b"}", b":"):
        return after not in (b"const", b"noexcept", b"override")
    if before == b"," and after == b"}":  # the last member of an enum
        return False
    if _DECLARATION.match(macro.string, rest):
        return before not in (b"=", b".")
    if after in (b";", b"=", b"{") or (arguments and after in (b",", b")")):  # `int size GUARDED_BY(lock);`
        has_type = second in (b"*", b"&", b">") or (_is_word(second) and second not in _SPECIFIERS | _TAGS)
        is_name = _is_word(before) and before not in (b"int", b"long", b"char", b"short")
        return typed and is_name and has_type and third != b"="
    return typed and (_is_word(after) or after == b"*")


def _is_word(token: bytes) -> bool:
    return token[:1].isalpha() or token.startswith(b"_")
