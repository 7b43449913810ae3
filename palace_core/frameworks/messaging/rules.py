"""Rules for messages that find their handlers by their class or their topic.

They cover Spring's events and listeners, and MediatR with the libraries that are shaped like it.
"""

import re

from palace_core.frameworks.spring.annotations import JVM, values_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.classes import classes_in, methods_of, type_name

_HANDLING = r"I?\w*(?:Request|Notification|Command|Query|Event)Handler|IConsumer|ApplicationListener"
_HANDLERS = r"(?:Handle|Consume|Execute)(?:Async)?|onApplicationEvent"
_PUBLISHING = (
    r"(?:publish|register)Event|(?:Send|Publish|Dispatch|Raise)(?:Async)?|(?:Add|Raise|Register)\w*Event"
)


@rule(languages=f"{JVM} csharp", words=("Handler<", "IConsumer<", "ApplicationListener<"))
def handler_classes(file: Source) -> None:
    for base in file.code.names(rf"(?:{_HANDLING})(?=<)"):
        owner = base.enclosing("class")
        if owner and any(base in (part, part.identifier) for part in owner.parts):
            handlers = [method for method in methods_of(owner) if re.fullmatch(_HANDLERS, method.name)]
            fitting = [found for found in handlers if base.type_argument in map(type_name, found.parts[:1])]
            for handler in fitting or handlers:
                file.provides(f"event:{base.type_argument}", handler, definition_target(handler))


@rule(languages=JVM, words=("Listener", "@Scheduled"))
def listeners(file: Source) -> None:
    for owner in classes_in(file.code.root) if re.search(r"@\w+Listener|@Scheduled", file.text) else ():
        for method in methods_of(owner):
            events = []
            if listener := method.decorator(
                "EventListener", "TransactionalEventListener", "ApplicationModuleListener"
            ):
                classes = [found.chain[0].name for found in values_of(listener, "value", "classes")]
                events = classes or [type_name(parameter) for parameter in method.parts]
            elif listener := method.decorator(
                "KafkaListener", "RabbitListener", "JmsListener", "SqsListener"
            ):
                events = [found.text for found in values_of(listener, "topics", "queues", "destination")]
            for event in filter(None, events):
                file.provides(f"event:{event}", method, definition_target(method))
            if method.decorator("Scheduled"):
                file.provides(f"job:{owner.name}.{method.name}", method, definition_target(method))


@rule(
    languages=f"{JVM} csharp",
    words=("Event(", ".Send", ".Publish", ".Dispatch", "Raise", "emplate."),
    is_deferred=True,
)
def publishers(file: Source) -> None:
    for call in file.code.calls(_PUBLISHING):
        if event := type_name(call.argument(0)):
            file.consumes(f"event:{event}", call)
    for call in file.code.calls(r"(?<=emplate\.)(?:send|convertAndSend)"):
        # RabbitMQ's exchange comes first, and then a routing key that is usually the queue's name.
        file.consumes([f"event:{name.text}" for name in call.arguments[:-1][:2]], call, is_certain=False)
