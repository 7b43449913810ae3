"""Telling from the code around a URL whether it is requested, and by which method."""

import re
from typing import Literal, NamedTuple

from palace_core.syntax.application.facts import HTTP_METHODS
from palace_core.syntax.expressions.expression import Expression

_METHODS = {method.lower(): method for method in HTTP_METHODS} | {"del": "DELETE"}
# Words of an application's own wrappers, which say that a request is sent but not always how.
_SENDING = frozenset(
    [
        "fetch",
        "fetcher",
        "request",
        "req",
        "ajax",
        "axios",
        "ky",
        "got",
        "api",
        "http",
        "client",
        "send",
        "exchange",
        "swr",
        "query",
        "mutation",
        "mutate",
        "call",
        "json",
        "submit",
        "upload",
        "download",
        "beacon",
        "source",
        "socket",
        "load",
        "uri",
    ]
)
_GOING = frozenset(["navigate", "redirect", "goto", "visit", "permanent", "href", "location"])
_GOING_ON = frozenset(
    ["router", "history", "navigation", "location", "window", "nav"]
)  # with `push`, `replace`, `open`
_WRITING = frozenset(["update", "create", "save"])
_MOCKING = frozenset(["nock", "intercept", "mock", "mocked", "stub"])
_MAKING_URLS = frozenset(["url", "urls", "uri", "endpoint", "link", "absolute"])
_URL_KEYS = ("url", "uri", "endpoint", "path", "route")
_LINK_KEYS = ("href", "to", "link", "location", "redirect", "destination", "src")
# Calls whose names only sound like requests.
_OTHER_RECEIVERS = frozenset(
    ["os", "path", "fs", "files", "map", "cache", "cookies", "storage", "env", "config", "params", "headers"]
)
_FETCHING = ("fetch", "$fetch", "useFetch", "useLazyFetch", "ofetch", "axios", "ky", "got", "useSWR", "$http")
_NOT_PASSING_ON = ("require", "import", "open", "t", "_")


class Sending(NamedTuple):
    method: str  # empty if it is not known; or several that it may be, separated by spaces
    purpose: Literal["data", "link", "text"]
    is_certain: bool = False


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", name)]


def is_base_url(string: Expression) -> bool:
    """Whether a string is assigned to a name such as `baseURL` or `API_PREFIX`."""
    holder = string.parent
    words = words_in(holder.name) if holder and holder.form in ("assignment", "pair") else []
    is_api = "api" in words and words[-1] in ("api", "url", "root")
    return is_api or (bool({"base", "prefix"} & set(words)) and "route" not in words)


def sent_by(url: Expression) -> Sending | None:
    """Return the method and purpose with which the code around a URL requests it, or None if it does not."""
    holder = url.parent
    if holder is None:
        return None
    if holder.form == "call" and url in holder.arguments[:3]:
        if _is_mock(holder):
            return None
        # As in `get(withQuery(url))`.
        is_passed_on = url is holder.arguments[0] and holder.parent and holder.parent.form == "call"
        is_passed_on = is_passed_on and holder.receiver is None and holder.name not in _NOT_PASSING_ON
        own, outer = _by_call(holder, url), sent_by(holder) if is_passed_on else None
        return own if own and (own.method or not (outer and outer.is_certain)) else outer
    if holder.form in ("pair", "assignment") and holder.value is url:
        return _by_key(holder)
    return None


def _is_mock(call: Expression) -> bool:
    """Whether a call answers requests in a test, as `nock(host).get(url)` and `http.get(url, handler)` do."""
    has_handler = any(argument.form == "function" for argument in call.arguments[1:])
    is_service_worker = (
        has_handler and call.dotted.startswith(("http.", "rest.")) and b"msw" in call.tree.source
    )
    return is_service_worker or bool(_MOCKING.intersection(words_in(f"{call.chain[0].name} {call.name}")[:1]))


def _by_key(pair: Expression) -> Sending | None:
    """Return how a URL under a key is requested, as in `{ url: "/pets" }` or `href="/pets"`, or None."""
    key, options = pair.name.lower(), pair.parent
    if key in _LINK_KEYS and (pair.form == "pair" or pair.receiver):
        return Sending("GET", "link", is_certain=key in ("href", "to"))
    if options is None or pair.form != "pair":
        return None
    method = _named_method(options.option("method", "type", "Method"))
    if key == "action" and options.form == "call":
        return Sending(method, "data")
    call = options if options.form == "call" else options.parent
    if key in _URL_KEYS and call and call.form == "call" and (sending := _by_call(call, pair)):
        is_plain = call.name in ("ajax", "axios", "$http") and _is_written_out(options)
        return sending._replace(method=method or ("GET" if is_plain else sending.method))
    return Sending(method, "data") if key in _URL_KEYS and method else None


def _by_call(call: Expression, url: Expression) -> Sending | None:
    words = words_in(call.name)
    receivers = [link.name for link in call.chain[:-1]]
    receiver_words = {word for name in receivers for word in words_in(name)}
    if not words or (receivers and receivers[-1].lower() in _OTHER_RECEIVERS):
        return None
    if _GOING & set(words) or (
        words[0] in ("push", "replace", "assign", "open") and _GOING_ON & receiver_words
    ):
        return Sending("GET", "link", is_certain=True)
    if given := _given_method(call, url):
        return Sending(given, "data", is_certain=True)
    if call.name in _FETCHING:
        is_plain = all(part is url or part.contains(url) or _is_written_out(part) for part in call.arguments)
        return Sending("GET" if is_plain else "", "data", is_certain=True)
    verb = next((_METHODS[word] for word in words if word in _METHODS), "")
    if words[-1] in _MAKING_URLS:  # `post(api_url("/pets"))` and `client.get().uri("/pets")`
        chained = [_METHODS[name.lower()] for name in receivers if name.lower() in _METHODS]
        if chained:
            return Sending(chained[-1], "data", is_certain=True)
        return sent_by(call) or Sending("", "text")
    if verb:
        is_client = len(words) == 1 or words[1] in ("for", "as", "from", "async", "json", "string")
        return Sending(verb, "data", is_certain=is_client)
    if not _SENDING & set(words):
        return None
    if "fetch" in words and (function := call.enclosing("function")) and "method" not in function.source:
        return Sending("GET", "data")
    return Sending("POST PUT PATCH" if _WRITING & set(words) else "", "data")


def _is_written_out(options: Expression) -> bool:
    """Whether an options object is a literal that sets no HTTP method and has no spread that could."""
    resolved = options.resolved
    hides = any(part.form != "pair" and part.name in ("method", "") for part in resolved.parts)
    return (
        resolved.form == "list"
        and not hides
        and "..." not in resolved.source
        and not resolved.option("method")
    )


def _given_method(call: Expression, url: Expression) -> str:
    """Return the HTTP method among a call's options or arguments, as in `open("POST", url)`, or ""."""
    others = [argument for argument in call.arguments[:3] if argument is not url]
    wrapped = [other.option("method") for other in others if other.form == "call"]  # `json({ method })`
    candidates = [call.option("method", "Method", "type"), *others, *wrapped]
    return next(filter(None, map(_named_method, candidates)), "")


def _named_method(expression: Expression | None) -> str:
    """Return the HTTP method that `"post"`, `HttpMethod.POST` or `http.MethodPost` names, or ""."""
    if expression is None or len(expression.texts) > 1:
        return ""
    is_constant = expression.form == "member" and "method" in expression.source.lower()
    written = expression.name.removeprefix("Method") if is_constant else expression.text
    return written.upper() if written.upper() in HTTP_METHODS else ""


def method_beside(url: Expression) -> str:
    """Return the HTTP method that the function around a URL sets, or "" unless there is exactly one."""
    function = url.enclosing("function")
    keys = function.inside("pair", "assignment") if function and len(function.node.text or b"") < 5000 else ()
    methods = {_named_method(key.value) for key in keys if key.name.lower().endswith("method")}
    return methods.pop() if len(methods) == 1 else ""


def method_around(url: Expression) -> str:
    """Return the method of the call that is given a URL helper's result, at once or through a variable."""
    holder = url.parent
    uses = url.tree.references_to(holder) if holder and holder.form == "assignment" else [url]
    methods = {sending.method if (sending := sent_by(use)) else "" for use in uses}
    return methods.pop() if len(methods) == 1 and methods <= set(HTTP_METHODS) else ""
