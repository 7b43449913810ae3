"""Making C, C++, C# and Swift parsable without running a preprocessor.

The grammars stumble over conditionals that cut through a definition and over macros that stand for
attributes. Those are overwritten with spaces, so every byte and line stays where it was.
"""

import re
from typing import NamedTuple

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_BLOCK_COMMENT = rb"/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
_STRING = rb'"(?:[^"\\\n]++|\\(?s:.))*+"'
_CHARACTER = rb"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_RAW_STRING = rb'(?<=R)"(?P<fence>[^(\s"]{0,16})\((?s:.*?)\)(?P=fence)"'
_REST_OF_DIRECTIVE = rb"""(?:[^\n\\/"]++|\\(?s:.)|%s|//[^\n]*+|%s|[/"])*+""" % (_BLOCK_COMMENT, _STRING)
# The first group skips plain code, so that Python runs only once for each thing to be blanked.
_C_TRIVIA = (
    rb"""(?:[^/"'#]++|/(?![/*])|(?<!R)%s|%s)*+""" % (_STRING, _CHARACTER)
    + rb"(?:(?P<blank>%s|//[^\n]*+|" % _BLOCK_COMMENT
    + rb"#[ \t]*+(?P<word>\w*+)[ \t]*+(?P<name>\w*+)%s)|%s|%s|(?s:.)|\Z)"
    % (_REST_OF_DIRECTIVE, _RAW_STRING, _STRING)
)
_CONDITIONAL = rb"(?m)^[ \t]*+#[ \t]*+(if|elif|elseif|else|endif|region|endregion|pragma|nullable)\b *(\w*).*"

# A function whose braces or first line start in column 0, and all of whose statements are indented.
_BODY = (
    rb"\n(?:(?<=\)\n)|(?!namespace|class|struct\s+\w+\s*[:{])[A-Za-z][^\n{]*\) ?(?:const )?)\{ *+\n"
    rb"((?:[ \t][^\n]*+\n|\n|\w++:[^:\n]*+\n)*+)\}(?!;)"
)
_ARGUMENTS = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_MACRO = (
    rb"(?=[A-Z_])\b(?:_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]*+|[A-Z]*(?:API|CALL|CALLBACK|EXPORT)|__[a-z][a-z_]*+)\b"
    rb"(?<!_t)(?P<arguments>[ ]?%s)?" % _ARGUMENTS
)
_TYPE_FOLLOWS = (
    rb"\s++(?:(?:class|struct|enum|union|namespace|template|typedef|using|static|inline|extern|explicit"
    rb"|constexpr|virtual|friend|void|public|private|protected)\b|\}|\Z|\[\[|~"
    rb"|(?!operator\b)[\w:]++(?:<|[\s*&]++[A-Za-z_(]))"
)
_NOT_TYPES = frozenset(
    b"static extern inline const constexpr volatile virtual explicit friend typedef mutable return register"
    b" thread_local new".split()
)
_TAGS = frozenset({b"class", b"struct", b"union", b"enum"})


class Macro(NamedTuple):
    name: bytes
    start: int
    end: int


class _Directive(NamedTuple):
    word: bytes
    argument: bytes
    start: int
    end: int


def prepare_c(source: bytes) -> tuple[bytes, list[Macro]]:
    """C or C++ as the grammar can best read it, and the macros that it defines."""
    code = bytearray(source)
    macros = []
    conditionals = []
    guard = None
    for found in re.finditer(_C_TRIVIA, source):
        blank, word, name = found.group("blank", "word", "name")
        if blank is None:
            continue
        start, end = found.span("blank")
        code[start:end] = blank.translate(_SPACES)
        if word == b"define":
            if name and (name != guard or source[found.end("name") : end].strip()):
                macros.append(Macro(name, start, end))
        elif word and word.startswith((b"if", b"el", b"endif")):
            conditionals.append(_Directive(word, name, start, end))
            guard = name if word == b"ifndef" else None
    _choose_branches(code, conditionals)
    # Statements hold no symbols, yet they cost most of the parse and cause most of its errors.
    for body in re.finditer(_BODY, bytes(code)):
        _blank(code, *body.span(1))
    _blank_attribute_macros(code)
    return bytes(code), macros


def without_conditionals(source: bytes) -> bytes:
    """C# or Swift without its `#if` lines."""
    if b"#if" not in source:
        return source
    code = bytearray(source)
    directives = [
        _Directive(found[1], found[2], *found.span()) for found in re.finditer(_CONDITIONAL, source)
    ]
    for directive in directives:
        _blank(code, directive.start, directive.end)
    _choose_branches(code, directives)
    return bytes(code)


def _blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = code[start:end].translate(_SPACES)


def _choose_branches(code: bytearray, directives: list[_Directive]) -> None:
    """Keep every branch of a conditional if each can stand alone, and otherwise only the first."""
    open_conditionals: list[list[_Directive]] = []
    for directive in directives:
        if directive.word.startswith(b"if"):
            open_conditionals.append([directive])
        elif open_conditionals and directive.word.startswith(b"el"):
            open_conditionals[-1].append(directive)
        elif open_conditionals and directive.word == b"endif":
            heads = open_conditionals.pop()
            ends = [head.start for head in heads[1:]] + [directive.start]
            branches = [(head.end, end) for head, end in zip(heads, ends, strict=True)]
            if heads[0].argument == b"0":
                _blank(code, *branches.pop(0))
            if len(branches) > 1 and not all(_stands_alone(code[start:end]) for start, end in branches):
                _blank(code, branches[1][0], directive.start)


def _stands_alone(branch: bytearray) -> bool:
    if branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return False
    return b";" in branch or b"}" in branch or b"=" in branch or not branch.strip()


def _blank_attribute_macros(code: bytearray) -> None:
    """Blank the macros that, by their neighbours, can be neither a type nor the name being declared."""
    type_follows = re.compile(_TYPE_FOLLOWS).match
    next_token = re.compile(rb"\s*+(\w++|::|.|)").match
    last_token = re.compile(rb"\w+|.|").match
    text = bytes(code)
    for macro in re.finditer(_MACRO, text):
        start, end = macro.span()
        following = next_token(text, end)
        # Reversed, because a pattern cannot be anchored at its end cheaply.
        preceding = last_token(bytes(code[max(start - 200, 0) : start].rstrip()[:-40:-1]))
        assert following
        assert preceding
        before, after = preceding[0][::-1], following[1]
        word_after = after[:1].isalpha() or after[:1] == b"_"
        if before in _TAGS:
            # `class API Store {`, but not `struct STORE_T store;`
            blank = word_after and (
                bool(macro["arguments"]) or text[following.end() : end + 200].lstrip()[:1] in b"{:f<"
            )
        elif before in (b"", b";", b"{", b"}", b":") and macro["arguments"] and word_after:
            blank = after not in (b"const", b"noexcept", b"override")
        elif before in (b")", b"]", b"override", b"noexcept", b"final"):
            blank = word_after or after in (b";", b"{", b"=", b":")
        elif before == b"const" and after in (b";", b"{"):
            blank = True
        elif type_follows(text, end):
            blank = before not in (b"=", b".")
        elif before[:1].isalnum() or before[:1] in (b"_", b"*", b"&"):
            typed = before not in _NOT_TYPES
            blank = typed and (word_after or after == b"*" or _follows_a_name(code, start, after))
        else:
            blank = False
        if blank:
            _blank(code, start, end)


def _follows_a_name(code: bytearray, start: int, after: bytes) -> bool:
    """Whether a type and a name come before this point, as in `int size GUARDED_BY(lock);`."""
    words = bytes(code[max(start - 120, 0) : start]).rpartition(b";")[2].replace(b"*", b" ").split()[-3:]
    words = [word for word in words if word not in _NOT_TYPES and word not in (b"unsigned", b"long")]
    return (
        after in (b";", b"=", b"{")
        and len(words) > 1
        and words[-1].isascii()
        and words[-1].decode().isidentifier()
        and words[-2] not in _TAGS
        and (words[-2][-1:].isalnum() or words[-2].endswith(b">"))
    )
