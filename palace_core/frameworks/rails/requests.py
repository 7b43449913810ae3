"""The requests that Rails' URL helpers, forms, links, redirections and tests stand for."""

import re

from inflection import pluralize, underscore

from palace_core.frameworks.http.url_helpers import method_at
from palace_core.frameworks.rails.routes import VERBS
from palace_core.syntax.application.facts import Request
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known, text_of
from palace_core.syntax.expressions.tree import ExpressionTree

_FORMS = ("form_with", "form_for", "simple_form_for", "form_tag")
# The method that each helper sends by, unless it is given another.
_METHODS = {
    **dict.fromkeys(("link_to", "link_to_if", "link_to_unless", "redirect_to", "visit"), "GET"),
    **dict.fromkeys(("button_to", *_FORMS), "POST"),
    **{verb: verb.upper() for verb in VERBS},
}
_HAVING_HELPERS = r"\w*helpers|routes|main_app|view_context|self|h"


def read_requests(file: Source, code: ExpressionTree, controller: str) -> None:
    """Record the requests that Rails URL helpers, links and forms make. `controller` is the file's own."""
    for name in code.names(r"[a-z]\w*_(?:path|url)"):
        outer = name.parent
        helper = outer if outer and outer.head is name else name
        is_own = helper.receiver is None or re.fullmatch(_HAVING_HELPERS, helper.receiver.name)
        if helper.form in ("name", "call") and is_own and name.name[0] != "@" and not name.definition:
            _send(file, name.name.rpartition("_")[0], _methods_around(file, helper), helper)
    for call in code.calls(
        "link_to|button_to|redirect_to|url_for|polymorphic_(?:path|url)|" + "|".join(_FORMS)
    ):
        has_label = call.name in ("link_to", "button_to") and not call.value
        given = call.option("url", "model") if call.name == "form_with" else None
        given = call.option("url") or given or call.argument(int(has_label))
        methods = _methods_of(call) if call.name in _METHODS else _methods_around(file, call)
        if action := call.option("action"):
            _send(
                file,
                f"{text_of(call.option('controller'), controller).lstrip('/')}#{action.text}",
                [""],
                call,
            )
        elif given and given.text.startswith("/"):
            for method in methods:
                file.sends(method, given, given, purpose="link" if method == "GET" else "data")
        elif given and (record := _record_name(given)):
            for method in methods:
                is_new = method == "POST" and call.name in _FORMS
                usual = pluralize(record) if is_new else record
                file.add(Request(usual, method, given.line, given.column, is_named=True))


def read_controller_test(file: Source) -> None:
    """In a controller's test, record each call such as `get :show` as a request for that action."""
    for tested, _, _ in file.find(r"(?:describe|class)[ (]+([\w:]+?)Controller(?:Test)?\b"):
        for call in file.code.calls("|".join(VERBS)):
            action = call.argument(0)
            if action and not call.receiver and re.fullmatch(r"\w+", action.text):
                _send(
                    file, f"{underscore(tested).replace('::', '/')}#{action.text}", [call.name.upper()], call
                )
        break


def _send(file: Source, name: str, methods: list[str], at: Expression) -> None:
    for method in methods if is_known(name) else ():
        is_certain = bool(method) and len(methods) == 1  # one path may have an action for each method
        file.add(Request(name, method, at.line, at.column, is_named=True, is_certain=is_certain))


def _methods_around(file: Source, url: Expression) -> list[str]:
    """Return the HTTP methods with which the code around a URL requests it; "" stands for unknown."""
    holder = url.enclosing("call", "function")
    if holder and holder.form == "call" and holder.name in _METHODS:
        return _methods_of(holder)
    options = url.enclosing("call", "list")
    return (_given_methods(options) if options else []) or [method_at(file, url.node.start_byte)]


def _methods_of(call: Expression) -> list[str]:
    if given := _given_methods(call):
        return given
    record = call.option("model") or (call.argument(0) if call.name.endswith("_for") else None)
    if call.name in _FORMS and record and record.form != "text" and record.name not in ("new", "build"):
        return ["POST", "PATCH"]  # by whether the record is saved
    return [_METHODS[call.name]]


def _given_methods(call: Expression) -> list[str]:
    holders = filter(None, (call, call.option("html"), call.option("data")))
    given = next(filter(None, (holder.option("method", "turbo_method") for holder in holders)), None)
    return [text.upper() if is_known(text) else "" for text in given.texts] if given else []


def _record_name(given: Expression) -> str:
    """Return the helper that a record probably stands for: `edit_admin_pet` for `[:edit, :admin, @pet]`."""
    words = []
    for part in given.parts if given.form == "list" else [given]:
        record = part.receiver if part.name == "new" and part.receiver else part
        if (record.form == "text" and given.form != "list") or record.name.endswith(("_path", "_url")):
            return ""
        words.append(underscore(record.name.lstrip("@")))
    return "_".join(words) if all(words) else ""
