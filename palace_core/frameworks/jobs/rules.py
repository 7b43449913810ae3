"""Rules for the handlers of jobs, commands and events, and for the lines that dispatch them."""

import re
from collections.abc import Iterable

from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.syntax.application.facts import Position, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known, text_of

# Streams, sockets, processes and browsers emit these themselves, so the name says nothing of the sender.
_BUILT_IN_EVENTS = (
    r"error|data|end|close|open|ready|finish|exit|drain|(?:dis)?connect(?:ion)?|message|change|click|input"
    r"|request|response|timeout|start|stop|update|load|submit|abort|progress|completed|failed|SIG[A-Z]+"
)
_MODEL_SIGNALS = {"save": "save", "create": "save", "delete": "delete"}


def _names(given: Expression | None) -> list[str]:
    """Return the names that a job or event may go by: its string, and the constant that holds the string."""
    if given is None:
        return []
    names = [given.text] if is_known(given.text) else []
    if given.form in ("name", "member") and given.name[:1].isupper():
        owner = given.receiver.name if given.receiver else ""
        names.append(f"{owner}.{given.name}" if owner[:1].isupper() else given.name)
    return [name for name in names if not re.fullmatch(_BUILT_IN_EVENTS, name)]


def _handles(file: Source, family: str, names: Iterable[str], at: Expression, *targets: Target) -> None:
    for name in names if targets else ():
        file.provides(f"{family}:{name}", at, *targets)


def _dispatches(file: Source, family: str, given: Expression | None) -> None:
    if given:
        file.consumes([f"{family}:{name}" for name in _names(given)], given)


@rule(languages="python", words=("task\n", "task(", "actor\n", "actor(", "@job"))
def python_tasks(file: Source) -> None:
    """Record the tasks that Celery, Dramatiq, Huey, RQ or Django decorators define, as `module.function`."""
    modules = file.path.removesuffix(".py").removesuffix("/__init__").split("/")
    for _, _, match in file.find(r"(?m)^[ \t]*@(?:\w+\.)*((?:\w+_)?task|actor|job)\b"):
        token = file.code.root.node.named_descendant_for_byte_range(*match.span(1))
        function = file.code.wrap(token) if token else None
        while function and function.decorated is None:
            function = function.parent
        if function and (task := function.decorated):
            usual = ".".join([*modules[-2:], task.name])
            name = text_of(function.option("name", "actor_name"), usual)
            _handles(file, "job", [name], task, definition_target(task))


@rule(
    languages="python", words=("send_task(", "signature(", '"task":', "'task':", "enqueue", "call_command(")
)
def python_dispatches(file: Source) -> None:
    by_name = r"""(?:(?:send_task|signature|enqueue|call_command)\(|["']task["']:)\s*["']([\w.:-]+)["']"""
    for name, at, _ in file.find(by_name):
        parts = name.split(".")
        as_function = [f"symbol:python:{parts[-1]}"] if len(parts) > 1 else []
        file.consumes([f"job:{name}", f"job:{'.'.join(parts[-3:])}", *as_function], at, via="job")
    for name, at, _ in file.find(r"\.enqueue\(\s*(?:\w+\.)*(\w+)\s*[,)]"):
        file.consumes(f"symbol:python:{name}", at, via="job", is_certain=False)


@rule(paths=r"/management/commands/[^_/]\w*\.py$")
def django_commands(file: Source) -> None:
    command = Target.whole_file().then("Command")
    methods = [definition_target(found) for found in file.code.named("handle", "function")[-1:]]
    at = Position(methods[0].line if methods else 1)
    file.provides(f"job:{file.path.rpartition('/')[2].removesuffix('.py')}", at, *(methods or [command]))


@rule(
    paths=r"(?i)\.(?:sh|ini|ya?ml|conf|service|toml)$|(?:docker|make|proc)file[^/]*$",
    words=("manage.py",),
    is_deferred=True,
)
def commands_in_scripts(file: Source) -> None:
    for name, at, _ in file.find(r"manage\.py\s+(\w+)"):
        file.consumes(f"job:{name}", at)


@rule(languages="python", words=("@receiver", "signal"))
def signal_receivers(file: Source) -> None:
    """Record the receivers of Django and Blinker signals. A model's signal is named as in `pet.save`."""
    for call in file.code.calls("receiver|connect") if re.search(r"@receiver|\.connect\(", file.text) else ():
        given, sender = call.argument(0), call.option("sender")
        signals = [call.receiver] if call.receiver else given.items if given else []
        targets = (definition_target(call.decorated),) if call.decorated else handler_targets(given)
        for signal in signals:
            action = re.fullmatch(r"(?:pre|post)_(save|delete)", signal.name)
            name = (
                f"{sender.name.rpartition('.')[2].lower()}.{action[1]}" if action and sender else signal.name
            )
            _handles(file, "event", [name], call.decorated or call, *targets)


@rule(
    languages="python",
    words=(".send(", ".send_robust(", ".asend(", ".save(", ".create(", ".delete("),
    is_deferred=True,
)
def signal_senders(file: Source) -> None:
    for _, _, match in file.find(r"\.(?:objects\.)?(a?send(?:_robust)?|save|create|delete)\("):
        before = re.search(rb"\w+$", file.data[max(match.start() - 60, 0) : match.start()])
        name, action = before[0].decode() if before else "self", _MODEL_SIGNALS.get(match[1].decode())
        if name != "self":
            key = f"event:{name.replace('_', '').lower()}.{action}" if action else f"event:{name}"
            file.consumes(key, file.position(match.start() - len(name)), is_certain=action is None)


@rule(languages=SCRIPTS, words=("bull", "Queue", "@Process"))
def bull_queues(file: Source) -> None:
    """Record Bull's workers, and the calls that add jobs, matched by the name of the job or its queue."""
    for call in file.code.calls(r"Queue|Bull|InjectQueue|Worker|process|add"):
        first, queue = call.argument(0), call.receiver.resolved if call.receiver else None
        if call.name == "Worker":
            _handles(file, "job", _names(first), call, *handler_targets(call.argument(1)))
        elif call.name == "process" and queue and call.receiver and "queue" in call.receiver.name.lower():
            names = _names(first) if len(call.arguments) > 1 else []
            names = names or _names(queue.argument(0)) or [call.receiver.name]
            _handles(file, "job", names, call, *handler_targets(call.argument(-1)))
        elif call.name == "add" and call.receiver and "queue" in call.receiver.name.lower():
            names = [*_names(first), *_names(queue.argument(0) if queue else None), call.receiver.name]
            file.consumes([f"job:{name}" for name in names], call)
        elif call.name not in ("add", "process"):
            _dispatches(file, "job", first)


@rule(languages=SCRIPTS, words=("@On", "@Process", "Pattern(", "@SubscribeMessage"))
def decorated_handlers(file: Source) -> None:
    """Record the job and event handlers that NestJS decorators declare."""
    for call in file.code.calls(r"OnEvent|OnJob|Process(?:or)?|(?:Event|Message)Pattern|SubscribeMessage"):
        if handler := call.decorated:
            methods = (found for found in handler.inside("function") if found.name == "process")
            handler = next(methods, handler) if handler.form == "class" else handler
            family = "job" if re.search("Job|Process", call.name) else "event"
            names = _names(call.option("name") or call.argument(0))
            _handles(file, family, names, handler, definition_target(handler))


@rule(languages=f"{SCRIPTS} vue svelte", words=(".on(", ".once(", ".$on(", "emit", "addListener("))
def emitters(file: Source) -> None:
    """Record the `emit` calls and the listeners of `EventEmitter`, socket.io and similar event buses."""
    for call in file.code.calls(r"on|once|addListener|emit(?:Async|WithAck)?"):
        if call.receiver is None:
            continue
        if call.name.startswith("emit"):
            _dispatches(file, "event", call.argument(0))
        elif len(call.arguments) == 2:
            _handles(file, "event", _names(call.argument(0)), call, *handler_targets(call.argument(1)))


@rule(languages="go", words=("asynq",))
def asynq_tasks(file: Source) -> None:
    for call in file.code.calls("NewTask|Handle(?:Func)?"):
        if call.name == "NewTask":
            _dispatches(file, "job", call.argument(0))
        elif "/" not in text_of(call.argument(0)):
            _handles(file, "job", _names(call.argument(0)), call, *handler_targets(call.argument(1)))
