"""Rules for Rails' routes, views, controllers, mailers, models, migrations and jobs."""

import re

from inflection import camelize, singularize, tableize

from palace_core.frameworks.rails import views
from palace_core.frameworks.rails.requests import read_controller_test, read_requests
from palace_core.frameworks.rails.routes import Mapper
from palace_core.syntax.application.facts import Position, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of, texts_in

_ROUTES = r"(?:^|/)config/routes(?:/.*)?\.rb$"
_VIEW = r"(?:^|/)(?:views|components)/(.*?)(?:\.([\w+]+))?\.(?:erb|haml|slim|jbuilder|builder)$"
_CONTROLLER = r"(?:^|/)app/(?:controllers|mailers)/(.*?)(?:_controller)?\.rb$"
_ALTERING = (
    r"(?:add|remove|change|rename)_(?:columns?|index|reference|belongs_to|foreign_key|timestamps|table"
    r"|column_null|column_default|check_constraint)|drop_table"
)
_ENQUEUING = r"perform_(?:later|now|async|in|at|bulk|inline)|push_bulk"


@rule(paths=_ROUTES)
def routes(file: Source) -> None:
    Mapper(file).read()


@rule(languages="ruby", words=("_path", "_url", "redirect_to", "link_to", "url_for"), is_deferred=True)
def url_helpers(file: Source) -> None:
    if _is_in_rails(file) and not re.search(_ROUTES, file.path):
        controller = re.search(_CONTROLLER, file.path)
        read_requests(file, file.code, controller[1] if controller else "")


@rule(paths=r"_controller_(?:spec|test)\.rb$", is_deferred=True)
def controller_tests(file: Source) -> None:
    read_controller_test(file)


@rule(paths=_VIEW)
def templates(file: Source) -> None:
    """Record a view by its path from `views`, and the requests, renderings and calls in its code."""
    view = re.search(_VIEW, file.path)
    assert view
    name, view_format, folder = view[1], view[2] or "html", view[1].rpartition("/")[0]
    for key in (name, f"{name}.{view_format}"):
        file.provides(f"template:{key}", Position(1), Target.whole_file())
    code = views.ruby_in(file)
    read_requests(file, code, folder)
    views.read_renderings(file, code, folder, view_format)
    views.read_lazy_translations(file, code, name)
    views.read_calls(file, code)


@rule(paths=_CONTROLLER)
def controllers_and_mailers(file: Source) -> None:
    """Link a controller or mailer to its views, layout and callbacks, and record its helper methods."""
    match = re.search(_CONTROLLER, file.path)
    assert match
    folder = match[1]
    views.read_renderings(file, file.code, folder)
    views.read_lazy_translations(file, file.code, folder)
    hidden = next((at.line for _, at, _ in file.find(r"(?m)^[ \t]*(?:private|protected)\s*$")), 1 << 30)
    for owner in file.code.named(r"\w+(?:Controller|Mailer)", "class"):
        file.consumes(f"template:layouts/{folder}", owner)
        actions = [found for found in owner.inside("function") if found.name and found.line < hidden]
        for action in actions:
            file.consumes(f"template:{folder}/{action.name}", action)
        for call in owner.inside("call"):
            if re.fullmatch(r"(?:prepend_|append_)?(?:before|around|after)_action", call.name):
                _link_callbacks(file, owner, call, actions)
    for call in file.code.calls("helper_method"):
        for name in call.arguments:
            for method in file.code.named(re.escape(name.text), "function"):
                file.provides(f"tag:{method.name}", method, definition_target(method))


def _link_callbacks(file: Source, owner: Expression, call: Expression, actions: list[Expression]) -> None:
    """Link each action to the callbacks that run for it, honouring `only` and `except`."""
    only, skipped = texts_in(call.option("only")), texts_in(call.option("except"))
    for action in actions:
        if action.name not in skipped and (not only or action.name in only):
            for callback in call.arguments:
                _link_method(file, owner, callback.text, action)


def _link_method(file: Source, owner: Expression, name: str, at: Expression) -> None:
    """Link to a method of a class. One that the file does not define is taken to be inherited."""
    is_own = f"def {name}" in file.text
    key = f"symbol:ruby:{_full_name(owner, '.') if is_own else ''}.{name}"
    file.consumes(key, at, is_certain=is_own, via="call")


@rule(
    paths=r"(?:^|/)app/(?:controllers|models|jobs|mailers)/.*\.rb$",
    words=("if: :", "unless: :", "with: :", "included do"),
)
def methods_named_by_symbols(file: Source) -> None:
    """Link the Ruby symbols in callbacks, `if:`, `unless:` and `with:` to the methods that they name."""
    symbols = [pair.value for pair in file.code.named("if|unless|with", "pair") if pair.value]
    for call in file.code.calls(r"(?:before|around|after)_\w+|validate"):
        symbols += call.arguments if call.enclosing("function") else ()
    for symbol in symbols:
        if symbol.source.startswith(":") and (owner := symbol.enclosing("class")):
            _link_method(file, owner, symbol.text, symbol)


@rule(paths=r"(?:^|/)app/helpers/.*\.rb$")
def helpers(file: Source) -> None:
    views.read_renderings(file, file.code, "application", "html")
    for method in file.code.named(r"(?<=def )\w+", "function"):
        file.provides(f"tag:{method.name}", method, definition_target(method))


@rule(paths=r"(?:^|/)app/components/.*\.rb$")
def view_components(file: Source) -> None:
    for component in file.code.named(r"\w*Component", "class"):
        file.consumes([f"file:{file.path[:-3]}.html.{kind}" for kind in ("erb", "haml", "slim")], component)


@rule(paths=r"(?:^|/)db/.*\.rb$")
def migrations(file: Source) -> None:
    for call in file.code.calls(f"create_table|{_ALTERING}"):
        if call.receiver is None and (table := call.argument(1 if call.name == "rename_table" else 0)):
            whole = Target.defined("", call.line, call.last_line)
            file.provides(
                f"table:{table.text.lower()}", call, whole, is_secondary=call.name != "create_table"
            )


@rule(languages="ruby", words=("Record", "belongs_to", "has_many", "has_one"))
def models(file: Source) -> None:
    for model in file.code.named(r"(?<=[ :])[A-Z]\w*(?= +< +[\w:]*Record(?:::Base)?(?![\w:]))", "class"):
        settings = {found.name: found.value for found in model.inside("assignment")}
        if "abstract_class" not in settings:
            usual = [tableize(_full_name(model, "_")), tableize(model.name)]  # a module may give a prefix
            file.consumes(
                [f"table:{name.lower()}" for name in texts_in(settings.get("table_name")) or usual], model
            )
            file.provides(f"model:{_full_name(model)}", model, definition_target(model))
    for call in file.code.calls("belongs_to|has_one|has_many|has_and_belongs_to_many"):
        name = text_of(call.argument(0, "source"))
        usual_class = camelize(singularize(name) if call.name.endswith("many") else name)
        if call.receiver is None and name and not call.option("polymorphic"):
            file.consumes(_constants("model", text_of(call.option("class_name"), usual_class), call), call)


@rule(languages="ruby", words=("perform", "push_bulk"))
def jobs(file: Source) -> None:
    for method in file.code.named("perform", "function"):
        if job := method.enclosing("class"):
            file.provides(f"job:{_full_name(job)}", method, definition_target(method))
    for call in file.code.calls(_ENQUEUING):
        if constants := [link for link in call.chain if link.form != "call"]:
            file.consumes(_constants("job", constants[-1].source, call), call)


@rule(languages="ruby", words=("Mailer.with(",))
def sent_mail(file: Source) -> None:
    """Link `PetMailer.with(…).welcome` to the mailer's instance method `welcome`."""
    for call in file.code.calls("with"):
        if call.receiver and call.receiver.name.endswith("Mailer"):
            for action in call.following[:1]:
                file.consumes(f"symbol:ruby:{call.receiver.dotted}.{action.name}", action, via="call")


def _is_in_rails(file: Source) -> bool:
    return file.project("Gemfile", r"rails|railties|actionpack") is not None or "app/" in file.path


def _full_name(inner: Expression, separator: str = "::") -> str:
    """Return the name of a class, or of the class that an expression is in, with its modules."""
    owners = [found for found in (inner, *inner.around("class")) if found.form == "class" and found.head]
    return separator.join(link.name for owner in owners[::-1] if owner.head for link in owner.head.chain)


def _constants(family: str, written: str, at: Expression) -> list[str]:
    """Return the keys for what a constant may mean at a place, from the innermost module outward."""
    modules = [] if written.startswith("::") else list(filter(None, _full_name(at).split("::")))
    names = ("::".join([*modules[:depth], written.lstrip(":")]) for depth in range(len(modules), -1, -1))
    return [f"{family}:{name}" for name in names]
