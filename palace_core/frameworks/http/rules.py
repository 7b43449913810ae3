"""Rules for requests in any language, and for the forms and links of any markup."""

import re
from itertools import product

from palace_core.frameworks.http.calls import is_base_url, method_beside, sent_by
from palace_core.frameworks.http.constants import imported_urls, provide_constant, start_of
from palace_core.syntax.application.facts import Request
from palace_core.syntax.application.markup import MARKUP_PATHS, Tag
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE
from palace_core.syntax.expressions.tree import ExpressionTree

# A string that starts like a path or a URL, goes on from an interpolation, or has a relative path.
_PATH_IN_QUOTES = (
    r"""["'`]~?#?!?/[\w{$#%:"'`]|["'`](?:https?:|lb:)?//[\w{$#]|"""
    r"""[}]/[\w$]|%[sv]/\w|["'`](?:\$\w+|[\w-]+)/[\w{$#%"'`]"""
)
_URL_SHAPE = rf"(?:https?:|lb:)?//\S+|~?#?!?{HOLE}?/\S*|[\w-]+/\S*"
_SCRIPT = (
    r"(?is)<script\b(?![^>]*\btype=.(?:text/(?!javascript)|application/(?!javascript)))[^>]*>(.*?)</script"
)
_LINK_ATTRIBUTES = ("href", "ng-href", "to", "routerlink", "src")
_MOST_USES = 200  # of one constant that holds a URL


@rule(
    languages=CODE_LANGUAGES,
    words=('"/', "'/", "`/", "}/", '/"', "/'", "://", "api/"),
    is_fallback=True,
    is_deferred=True,
)
def requests_in_code(file: Source) -> None:
    read_requests(file, file.code)


@rule(
    languages=CODE_LANGUAGES,
    words=("oute", "url", "Url", "URL", "ndpoint", "ath", "API"),
    is_fallback=True,
    is_deferred=True,
)
def requests_by_constant(file: Source) -> None:
    for url in imported_urls(file):
        whole = _whole_string(url)
        if whole not in file.claimed and whole.text == HOLE:
            _record_request(file, whole)


@rule(paths=MARKUP_PATHS, words=("<script",), is_fallback=True, is_deferred=True)
def requests_in_scripts(file: Source) -> None:
    if file.language == "php" or file.language not in CODE_LANGUAGES.split():
        read_requests(
            file, file.embedded("javascript", [match.span(1) for _, _, match in file.find(_SCRIPT)])
        )


@rule(paths=MARKUP_PATHS, is_fallback=True, is_deferred=True)
def forms_and_links(file: Source) -> None:
    read_links(file, file.tags)


def read_links(file: Source, tags: list[Tag]) -> None:
    """Record the requests that some tags' attributes make."""
    for tag in tags:
        for name, attribute in tag.attributes.items():
            is_code = name[0] in ":[" or re.match(r"\{(?![{%!])", attribute.value)
            text = _bound_text(attribute.value) if is_code else attribute.text
            is_own = re.fullmatch(_URL_SHAPE, text) and not re.match(r"(?:https?:)?//", text)
            if is_own and (method := method_of(file, tag, name)) is not None:
                is_link = name.strip(":[]") in _LINK_ATTRIBUTES
                file.sends(method, text.lstrip("~"), attribute, purpose="link" if is_link else "data")


def method_of(file: Source, tag: Tag, attribute: str) -> str | None:
    """Return the method by which a tag requests the URL in an attribute.

    It is empty if it is not known, and None if the attribute holds no URL.
    """
    name = attribute.lower().strip(":[]").removeprefix("data-").removeprefix("th:")
    if verb := re.fullmatch(r"(?:hx|ic|up)-(get|post|put|patch|delete)", name):
        return verb[1].upper()
    if name in ("action", "formaction"):
        return (
            form_method(file, tag) if tag.name.lower() == "form" else tag.value("formmethod", "POST").upper()
        )
    if name in _LINK_ATTRIBUTES:
        return (tag.value("data-method") or tag.value("data-turbo-method") or "GET").upper()
    return "" if re.search(r"url|endpoint|action", name) else None


def form_method(file: Source, form: Tag) -> str:
    """Return a form's method. A hidden `_method` field takes the place of POST."""
    body = file.data[form.end : form.end + 2000].partition(b"</form")[0].decode(errors="replace")
    override = re.search(r"(?i)(?:_method\b|method_field|@method)[^<>\n]{0,40}?\b(put|patch|delete)\b", body)
    method = override[1] if override else form.value("method", "GET")
    return method.upper() if method.isalpha() else ""


def _bound_text(code: str) -> str:
    """Return the URL in an attribute whose value is code, such as `'/pets/' + id` or `['/pets', id]`."""
    if segments := re.fullmatch(r"\s*\[([^][]*)\]\s*", code):
        return "/".join(_bound_text(segment) or HOLE for segment in segments[1].split(","))
    string = re.fullmatch(r"""[{\s]*(["'`])(.*?)\1\s*(\+.*?)?[}\s]*""", code, re.DOTALL)
    return re.sub(r"\$\{[^{}]*\}", HOLE, string[2]) + (HOLE if string[3] else "") if string else ""


def read_requests(file: Source, code: ExpressionTree) -> None:
    """Record the HTTP requests in some code, by following each URL-like string to the calls that use it."""
    loose = []
    for string in code.strings(_PATH_IN_QUOTES):
        whole = _whole_string(string)
        if string in file.claimed or not any(re.match(_URL_SHAPE, text) for text in whole.texts):
            continue
        if is_base_url(whole):
            file.provides(f"base:{whole.text.lstrip(HOLE)}", whole)
        uses = _uses_of(whole, code)
        for use in uses:
            provide_constant(file, use)
        if not [use for use in uses if _record_request(file, use)]:
            loose.append(whole)
    for whole in loose:
        if whole not in file.claimed and re.match(rf"{HOLE}?/\w.*/\w|{HOLE}?/\w+$", whole.text):
            holder = whole.parent
            is_named = holder and holder.form in ("assignment", "pair", "return", "function")
            if is_named and not is_base_url(whole):
                method = method_beside(whole)
                file.sends(method, whole, whole, purpose="data" if method else "text", is_certain=False)


def _record_request(file: Source, url: Expression) -> bool:
    """Record the request that a URL is given to. Returns False if it is not seen to be requested."""
    texts, listed = url.texts, url.parent
    if listed and listed.form == "list" and listed.parent and listed.parent.name == "navigate":
        texts = ("/".join(part.text for part in listed.parts),) if url is listed.parts[0] else ()
        url = listed
    sent = sent_by(url)
    if sent is None:
        return False
    file.claim(url)
    for text, method in product(texts, sent.method.split() or [""]):
        starts = start_of(url) if text.startswith(HOLE) and not re.search(r"\s", text) else []
        for start in starts:
            file.add(Request(text, method, url.line, url.column, purpose=sent.purpose, start=start))
        if not starts and re.match(_URL_SHAPE, text):
            file.sends(method, text, url, purpose=sent.purpose, is_certain=sent.is_certain)
    return True


def _whole_string(part: Expression) -> Expression:
    """Return the whole concatenation or format call that a string, or a name for one, is part of."""
    while outer := part.parent:
        if outer.form == "member" and outer.parent and outer.parent.head is outer:  # `"/a/{id}".replace(…)`
            outer = outer.parent
        is_piece = outer.form in ("text", "join", "operation", "choice") or (
            outer.form == "call" and outer.name.lower() in ("format", "sprintf", "replace", "to_string")
        )
        if not is_piece or outer.text == HOLE:
            break
        part = outer
    return part


def _uses_of(whole: Expression, code: ExpressionTree) -> list[Expression]:
    """Return a string, and the expressions that get it through variables, tables and functions."""
    found = [whole]
    for current in found:
        holder = current.parent
        if holder and holder.form in ("return", "function"):
            function = holder if holder.form == "function" else holder.enclosing("function")
            holder = function if function is None or function.name else function.parent
        if holder is None or holder.form not in ("assignment", "pair", "function") or not holder.name:
            continue
        for use in code.references_to(holder):
            called = (
                use.parent if use.parent and use.parent.form == "call" and use.parent.head is use else use
            )
            if (outer := _whole_string(called)) not in found and len(found) < _MOST_USES:
                found.append(outer)
    return found
