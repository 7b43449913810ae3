"""Rules for the jobs, messages and events that Laravel and Symfony dispatch, and for who handles them."""

import re

from palace_core.frameworks.php.classes import callable_targets, class_in, event_name, first_parameter_types
from palace_core.syntax.application.facts import Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.strings import HOLE, text_of

_DISPATCHING = r"dispatch(?:_sync|Sync|Now|If|Unless|AfterResponse)?|event|broadcast|job|chain|batch"
_HANDLING = ("ShouldQueue", "Dispatchable", "Listeners", "AsMessageHandler", "MessageHandlerInterface")


@rule(languages="php", words=("dispatch", "event(", "broadcast(", "job(", "Bus::"), is_deferred=True)
def dispatched(file: Source) -> None:
    for call in file.code.calls(_DISPATCHING):
        given = [item for argument in call.arguments[:2] for item in argument.items]
        names = [event_name(item) for item in given if class_in(item) or call.name in ("dispatch", "event")]
        # `SendMail::dispatch($user)` dispatches its own class, while a facade dispatches its argument.
        own = [call.receiver.name] if call.receiver and call.receiver.name[:1].isupper() else []
        for name in names or [HOLE]:
            file.consumes([f"{family}:{sent}" for sent in (*own, name) for family in ("job", "event")], call)


@rule(languages="php", words=(*_HANDLING, "AsEventListener"))
def handlers(file: Source) -> None:
    """Record the methods that handle Laravel jobs, and events or messages of their parameter's type."""
    for owner in file.code.named(r"(?<=class )\w+", "class"):
        for method in owner.inside("function"):
            is_usual = method.name.startswith("handle") or method.name == "__invoke"
            marks = [*method.decorators, *owner.decorators]
            marks = [mark for mark in marks if mark.name in ("AsMessageHandler", "AsEventListener")]
            names = [f"event:{name}" for name in first_parameter_types(method)]
            keys = []
            for mark in marks:
                if mark in method.decorators or text_of(mark.option("method"), "__invoke") == method.name:
                    family = "job" if mark.name == "AsMessageHandler" else "event"
                    event = mark.argument(0, "event", "handles")
                    keys += [f"{family}:{event_name(event)}"] if event else []
                    keys += [name.replace("event", family, 1) for name in names]
            if is_usual and "/Listeners/" in file.path:
                keys += names
            elif method.name == "__invoke" and "MessageHandlerInterface" in file.text:
                keys += [name.replace("event", "job", 1) for name in names]
            elif method.name == "handle" and re.search(r"ShouldQueue|Dispatchable", file.text):
                keys.append(f"job:{owner.name}")
            for key in keys:
                file.provides(key, method, definition_target(method))


@rule(languages="php", words=("$listen ", "listen(", "getSubscribedEvents"))
def subscriptions(file: Source) -> None:
    tables = [found.value for found in file.code.named("listen", "assignment") if found.value]
    listening = [
        (pair.head, item)
        for table in tables
        for pair in table.pairs
        if pair.value
        for item in pair.value.items
    ]
    listening += [
        (call.argument(0), call.arguments[1]) for call in file.code.calls("listen") if call.argument(1)
    ]
    for event, listener in listening:
        for item in event.items if event else ():
            file.provides(f"event:{event_name(item)}", listener, *callable_targets(listener, "handle"))
    for method in file.code.named("getSubscribedEvents", "function"):
        owner = method.enclosing("class")
        for pair in (pair for result in method.results for pair in result.resolved.pairs):
            if owner and pair.head:
                for name in (text for text in pair.inside("text") if text is not pair.head):
                    handler = Target.defined(owner.name, owner.line).then(name.text)
                    file.provides(f"event:{event_name(pair.head)}", name, handler)
