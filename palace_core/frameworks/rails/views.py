"""The Ruby in Rails' views, and the templates, helpers and translations that views and controllers use."""

import re

from inflection import camelize, pluralize, singularize

from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of
from palace_core.syntax.expressions.tree import ExpressionTree

_ERB = r"(?s)<%(?![%#])[=-]*+(?!\s*#[^\n]*%>)(.*?)(?:-?%>|\Z)"
_TAKING_VIEWS = r"render|turbo_stream|broadcast|mail|json"  # calls whose options name a view
# In Haml and Slim: a line of code without its keyword and its `do`, an interpolation, or a URL helper.
_INDENTED = (
    r"(?m)^[ \t]*+(?:-(?!#)|[%.#\w][\w.#:-]*+(?:\{[^\n]*\}|\([^\n]*\))? ?=(?= )|[!&=]?=) *+"
    r"(?:(?:if|unless|elsif|case|when|while) |else\b)?((?>[^\n]*, *\r?\n)*+[^\n]*?)"
    r"(?: do(?: \|[^|\n]*\|)?)?\r?$"
    r"|#\{([^{}\n]*+)\}|\b([a-z]\w*_(?:path|url))\b"
)


def ruby_in(file: Source) -> ExpressionTree:
    if file.path.endswith((".erb", ".haml", ".slim")):
        matches = file.find(_ERB if file.path.endswith(".erb") else _INDENTED)
        return file.embedded("ruby", [match.span(match.lastindex or 0) for _, _, match in matches])
    return file.embedded("ruby", [(0, len(file.data))])


def read_renderings(file: Source, code: ExpressionTree, folder: str, view_format: str = "") -> None:
    """Record the views, partials and layouts that the code renders.

    A name without a folder is looked for in `folder`. `view_format` is the format of the view that holds
    the code, such as `html`, and is empty outside a view.
    """

    def renders(name: str, at: Expression, is_partial: bool, is_certain: bool = True) -> None:
        given, _, name = name.lstrip("/").partition(".")[0].rpartition("/")
        places = [given] if given else [folder, "application"]
        names = [f"template:{place}/{'_' if is_partial else ''}{name}" for place in places]
        keys = [key for name in names for key in (f"{name}.{view_format or 'html'}", name)]
        file.consumes(keys, at, is_certain=is_certain)

    for call in code.calls("render|render_to_string|partial!"):
        given = call.argument(0, "action")
        for text in given.texts if given else ():
            renders(text, call, is_partial=bool(view_format))
        if view_format and given and given.form == "name":  # `render @pets` shows each in its partial
            record = singularize(given.name.lstrip("@"))
            renders(f"{pluralize(record)}/{record}", call, is_partial=True, is_certain=False)
    for pair in code.named("partial|template|template_name|layout", "pair"):
        name, holder = text_of(pair.value), pair.parent
        if not (name and holder and re.search(_TAKING_VIEWS, holder.dotted)):
            continue
        is_layout = pair.name == "layout" and not view_format
        is_partial = pair.name in ("partial", "layout") and not is_layout
        renders(f"layouts/{name.removeprefix('layouts/')}" if is_layout else name, pair, is_partial)
    for call in code.calls("layout"):
        renders(f"layouts/{text_of(call.argument(0))}", call, is_partial=False)


def read_lazy_translations(file: Source, code: ExpressionTree, scope: str) -> None:
    """Record uses of keys such as `t(".title")`, which are relative to the view or the action."""
    for call in code.calls("t|translate"):
        if (key := text_of(call.argument(0))).startswith("."):
            action = next((f".{found.name}" for found in call.around("function") if found.name), "")
            dotted = re.sub(r"/_?", ".", scope)
            file.consumes([f"text:{dotted}{action}{key}", f"text:{dotted}{key}"], call)


def read_calls(file: Source, code: ExpressionTree) -> None:
    """Link a view to the helpers, constants and methods that it names."""
    for name in code.names(r"[A-Za-z_]\w*"):
        outer = name.parent
        use = outer if outer and outer.head is name else name
        receiver = use.receiver
        if use.form not in ("name", "call", "member") or name.name.startswith("@"):
            continue
        if use.chain[0].name[:1].isupper() and not (receiver and receiver.form == "call"):
            file.consumes(f"symbol:ruby:{use.dotted}", name)
        elif receiver is None or receiver.name == "helpers":
            file.consumes([] if name.definition else f"tag:{name.name}", name)
        elif receiver.name:  # a name of one word, such as `title`, is too common to go by alone
            owner = camelize(receiver.name.lstrip("@").removeprefix("current_") or "_")
            owners = [owner, ""] if "_" in name.name else [owner]
            file.consumes([f"symbol:ruby:{found}.{name.name}" for found in owners], name, is_certain=False)
