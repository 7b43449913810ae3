"""Rules for who renders and includes a template, and for the routes and the code that it refers to."""

import re

from palace_core.frameworks.http.url_helpers import method_at
from palace_core.syntax.application.facts import OWN_PAGE, Position, Target
from palace_core.syntax.application.markup import MARKUP_PATHS
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.strings import text_of

_FOLDER = r"(?:^|/)(?:templates?|jinja2|views)/"
_ENDINGS = (
    "html",
    "htm",
    "txt",
    "xml",
    "json",
    "j2",
    "jinja",
    "jinja2",
    "twig",
    "njk",
    "eml",
    "md",
    "js",
    "tmpl",
)
_TEMPLATE_FILE = rf"{_FOLDER}.*\.(?:{'|'.join(_ENDINGS)})$"
_NAME = r"""\s*["']([^"'\n]{1,200})["']"""
_INCLUDED = rf"\{{%-?\s*(?:extends|include|import|from|embed|use){_NAME}|\b(?:include|source)\({_NAME}"
_ROUTE = rf"\{{%-?\s*url{_NAME}|\burl(?:_for)?\({_NAME}"
_CODE = r"\{[{%]((?>[^{}%]|%(?!\})){1,2000})"
_STRING = rb""""[^"]*"|'[^']*'"""
_RENDERING = r"(?i)render|template|view|inclusion_tag|html"


@rule(paths=_TEMPLATE_FILE)
def template_names(file: Source) -> None:
    """Record a template under its names, which are its paths from each templates folder above it."""
    for folder in re.finditer(f"(?=({_FOLDER}))", file.path):
        file.provides(f"template:{file.path[folder.end(1) :]}", Position(1), Target.whole_file())


@rule(
    languages=CODE_LANGUAGES,
    words=(".html", ".txt", ".j2", ".jinja", ".twig", ".njk", ".eml", ".tmpl"),
    is_deferred=True,
)
def rendered_templates(file: Source) -> None:
    """Record each string that names a template as a use of it; a certain one if it is seen to be rendered."""
    for string in file.code.strings(rf"""\w\.(?:{"|".join(_ENDINGS)})(?=["'`])"""):
        holder = (
            string.parent.parent
            if string.parent and string.parent.form in ("list", "choice")
            else string.parent
        )
        is_rendered = bool(holder and re.search(_RENDERING, holder.name))
        if not string.text.startswith("/") and (
            is_rendered or not string.text.endswith((".js", ".json", ".md"))
        ):
            file.consumes(f"template:{string.text}", string, is_certain=is_rendered)


@rule(paths=_TEMPLATE_FILE, words=("{%", "{{"))
def references_in_templates(file: Source) -> None:
    for name, at, _ in file.find(_INCLUDED, in_markup=True):
        file.consumes(f"template:{name}", at)
    blueprint = file.path.rpartition("/")[0].rpartition("/")[2]  # by custom, its templates' folder
    for name, at, match in file.find(_ROUTE, in_markup=True):
        if "/" not in name and not file.path.endswith(".twig"):
            file.sends_to_named(
                method_at(file, match.start()), blueprint + name if name[0] == "." else name, at
            )
    for _, _, match in file.find(_CODE, in_markup=True):
        code = re.sub(_STRING, lambda string: b" " * len(string[0]), match[1])
        _read_code(file, code, match.start(1), is_statement=match[0].startswith(b"{%"))


def _read_code(file: Source, code: bytes, start: int, is_statement: bool) -> None:
    helpers = rb"\|\s*(\w+)|(?<![\w.])(\w+)\(" + (
        rb"|^-?\s*(?!end|el[si]|if\b|for\b)(\w+)" if is_statement else b""
    )
    for helper in re.finditer(helpers, code):
        group = helper.lastindex or 0
        file.consumes(f"tag:{helper[group].decode()}", file.position(start + helper.start(group)))
    for member in re.finditer(rb"(?<!\w)(?=([a-z_]\w*)\.([A-Za-z]\w*))", code):
        receiver, name = member[1].decode(), member[2].decode()
        owner = receiver.title().replace("_", "")
        if file.path.endswith(".twig"):  # `pet.name` may call a getter
            keys = [f"symbol:php:{owner}.{form}" for form in (name, f"get{name[0].upper()}{name[1:]}")]
            keys += [f"symbol:php:.{name}"] if name != name.lower() else []
        else:  # a name of one word, such as `title`, is too common to go by alone
            keys = [f"symbol:python:{owner}.{name}", *([f"symbol:python:.{name}"] if "_" in name else [])]
        file.consumes(keys, file.position(start + member.start(2)), is_certain=False)


@rule(languages="python", words=("Library()", "template_filter", "template_global", ".filters[", ".globals["))
def filters_and_tags(file: Source) -> None:
    registering = (
        r"filter|tag|simple_tag|simple_block_tag|inclusion_tag|(?:add_)?(?:app_)?template_(?:filter|global)"
    )
    for use in file.code.named(registering, "member"):
        call = use.parent if use.parent and use.parent.head is use else use
        if use.name in ("filter", "tag") and (
            use.receiver is None or use.receiver.resolved.name != "Library"
        ):
            continue
        named = call.option("name") or (None if use.name == "inclusion_tag" else call.argument(0))
        name = named.text if named and named.form == "text" else ""
        if function := call.decorated:
            file.provides(f"tag:{name or function.name}", function, definition_target(function))
        elif given := next((argument for argument in call.arguments if argument.form != "text"), None):
            file.provides(f"tag:{name or given.name}", call, *handler_targets(given))
    for table in file.code.names("filters|globals"):
        assignment = table.enclosing("assignment")
        key = next(assignment.head.inside("text"), None) if assignment and assignment.head else None
        if assignment and key:
            file.provides(f"tag:{text_of(key)}", key, *handler_targets(assignment.value))


@rule(paths=MARKUP_PATHS, words=("<form",), is_deferred=True)
def forms_without_an_action(file: Source) -> None:
    for tag in file.tags:
        has_action = any(
            "action" in name and found.value not in ("", ".") for name, found in tag.attributes.items()
        )
        is_helped = any(name.startswith(("asp-", "@", "on", "hx-")) for name in tag.attributes)
        if tag.name == "form" and tag.value("method").lower() == "post" and not (has_action or is_helped):
            file.sends("POST", OWN_PAGE, tag)
