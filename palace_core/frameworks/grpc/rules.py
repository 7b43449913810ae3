"""Rules that join an `rpc` of a `.proto` file with its server's method and its clients' calls.

Generated stubs are passed over. Keys are in lower case without underscores, as each language spells them
its own way: `server:` for a method that may serve, `rpc:` for the one that does, `contract:` for the `rpc`.
"""

import re

from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.index.kinds import kind_of
from palace_core.syntax.application.facts import Pattern, Route, Target
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.classes import classes_in, methods_of, type_name
from palace_core.syntax.expressions.expression import Expression
from palace_core.workspace.roles import GENERATED, is_test

_PROTO = (
    r"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\bpackage\s+(?P<package>[\w.]+)|\bservice\s+(?P<service>\w+)\s*\{"""
    r"|\brpc\s+(?P<rpc>\w+)\s*\(\s*(?:stream\s+)?\.?(?>\w+\.)*+(?P<request>\w+)"
    r"""|\b(?P<verb>get|post|put|patch|delete)\s*[:=]\s*"(?P<path>/[^"\n]*)"|"[^"\n]*\""""
)
_GO_METHOD = (
    r"(?m)^func \(\w* ?\*?(\w+)\) ([A-Z]\w*)\(\s*(?:(?:\w+ )?context\.Context,\s*)?(?:\w+ )?"
    r"(?:\*(connect)\.\w+\[|\*)?(?:\w+\.)?(\w+)"
)
_SERVER_BASE = r"(\w+?)(?:Servicer|(?:Coroutine)?ImplBase|Base)"
_CLIENT = (
    r"(?:New|new)?(\w+?)(?:Blocking|Future|Coroutine|Async|Promise)?_?(?:[Cc]lient|[Ss]tub|Grpc)(?:Impl)?"
)
_USES_RPC = r"(?i)grpc|connectrpc|bufbuild|protobuf|twirp"


def key_of(family: str, *names: str) -> str:
    return f"{family}:{'.'.join(names).replace('_', '').lower()}"


@rule(languages="protobuf", words=("rpc",))
def services(file: Source) -> None:
    package = service = ""
    handlers: tuple[Target, ...] = ()
    for text, at, match in file.find(_PROTO):
        if match["package"]:
            package = f"{text}."
        elif match["service"]:
            service = text
        elif match["rpc"]:
            signature = f"{text}({match['request'].decode()})"
            keys = [
                key_of("server", service, text),
                key_of("server", signature),
                key_of("server", "connect", signature),
            ]
            handlers = (*map(Target.provider, keys), Target.defined(text, at.line))
            file.provides(key_of("contract", service, text), at, handlers[-1])
            for name in (service, ""):  # a client of unknown type only gives the method's name
                file.provides(key_of("rpc", name, text), at, *handlers)
            route = Route("POST", Pattern(f"/{package}{service}/{text}"), (handlers[2], *handlers), None, *at)
            file.add(route._replace(names=(key_of("rpc", service, text),)))
        elif match["verb"] and handlers:
            file.add(Route(text.upper(), _http_pattern(match["path"].decode()), handlers, None, *at))


def _http_pattern(template: str) -> Pattern:
    """Read a path of `google.api.http`, in which `{name=pets/*}` stands for `pets/{name}`."""

    def variable(found: re.Match[str]) -> str:
        name = found[1].rpartition(".")[2]
        return re.sub(r"\*(\*?)", rf"{{\1{name}}}", found[2] or "*")

    return Pattern(re.sub(r"\{([\w.]+)(?:=([^{}]*))?\}", variable, template))


def _is_worth_reading(file: Source) -> bool:
    uses_rpc = re.search(_USES_RPC, file.text) or file.project("*", _USES_RPC) is not None
    return bool(uses_rpc) and kind_of(file.path, file.language, 0, file.text) != GENERATED


@rule(languages="go", words=("Request", "pb.", "Server"))
def go_servers(file: Source) -> None:
    """Record the Go methods that serve gRPC procedures, by their service or else by their request's type."""
    if is_test(file.path) or not _is_worth_reading(file):
        return
    embedded = {
        name: re.findall(r"Unimplemented(\w+?)(?:Server|Handler)\b", match[2].decode(errors="replace"))
        for name, _, match in file.find(r"(?m)^type (\w+) struct ?\{([^{}]*)")
    }
    for owner, _, match in file.find(_GO_METHOD):
        name, request, at = match[2].decode(), match[4].decode(), file.position(match.start(2))
        keys = [key_of("server", service, name) for service in embedded.get(owner, ())]
        signature = key_of("server", *(["connect"] if match[3] else []), f"{name}({request})")
        is_served = b"*" in match[0].rpartition(b",")[2] and not re.search("(?i)client|mock|fake", owner)
        for key in keys or ([signature] if is_served else []):
            file.provides(key, at, Target.defined(name, at.line))


@rule(languages="python java kotlin csharp", words=("Servicer", "ImplBase", "ServerCallContext", "grpclib"))
def server_classes(file: Source) -> None:
    served: dict[str, list[str]] = {}  # a subclass of a server is one too
    for owner in classes_in(file.code.root) if _is_worth_reading(file) and not is_test(file.path) else ():
        named = [found[1] for base in owner.parts if (found := re.fullmatch(_SERVER_BASE, base.name))]
        served[owner.name] = [*named, *(name for base in owner.parts for name in served.get(base.name, ()))][
            :5
        ]
        for service in served[owner.name]:
            for method in methods_of(owner):
                file.provides(key_of("server", service, method.name), method, definition_target(method))


@rule(languages=SCRIPTS, words=("addService(", ".service(", "@GrpcMethod"))
def script_servers(file: Source) -> None:
    for call in file.code.calls("addService|service|GrpcMethod") if _is_worth_reading(file) else ():
        given, method = call.arguments, call.decorated
        if method and (owner := method.enclosing("class")):
            service, name = [*(part.text for part in given), *(owner.name, method.name)[len(given) :]][:2]
            file.provides(key_of("server", service, name), method, definition_target(method))
        elif len(given) == 2 and not is_test(file.path):
            service = given[0].dotted.removesuffix(".service").rpartition(".")[2]
            table = given[1].resolved
            holder = table.head.resolved if table.form == "call" and table.head else table
            for entry in methods_of(holder) if holder.form == "class" else holder.parts:
                targets = handler_targets(entry.value if entry.form == "pair" else entry)
                for name in (service, service.removesuffix("Service")):  # generators add that word
                    file.provides(key_of("server", name, entry.name), entry, *targets)


@rule(languages=CODE_LANGUAGES, words=("Client", "Stub", "client.", "stub."), is_deferred=True)
def client_calls(file: Source) -> None:
    for call in file.code.calls(r"(?<=\.)\w+(?=[(<])") if _is_worth_reading(file) else ():
        service, is_certain = _service_of(call.receiver) if call.receiver else (None, False)
        if service is not None and call.name:
            names = dict.fromkeys([call.name, call.name.removesuffix("Async")])
            for family in ("rpc", "contract"):
                keys = [key_of(family, of, name) for of in (service, f"{service}Service") for name in names]
                file.consumes(keys, call, is_certain=is_certain)


@rule(languages=CODE_LANGUAGES, words=("grpc", "connectrpc"), is_deferred=True)
def generated_stubs(file: Source) -> None:
    """Claim the procedure paths in generated stubs, so that they do not count as requests."""
    if kind_of(file.path, file.language, 0, file.text) == GENERATED:
        for path in file.code.strings(r"""["']/\w"""):
            file.claim(path)


def _service_of(client: Expression) -> tuple[str | None, bool]:
    """Return the service of a client, which is empty if it is not known, and whether that is certain."""
    while client.form == "call" and client.name.startswith("with") and client.receiver:
        client = client.receiver  # as in `stub.withDeadlineAfter(…)`
    made = client.resolved
    if made.form == "call" and re.fullmatch(r"create\w*Client", made.name) and made.arguments:
        return made.arguments[0].name, True
    factory = made.receiver.name if made.receiver and re.fullmatch(r"new\w*Stub", made.name) else ""
    for name in (factory, type_name(client), client.name):
        if found := re.fullmatch(_CLIENT, name):
            return found[1], name != client.name or client.form == "call" or "Service" in name
    return ("" if client.name.strip("_") in ("client", "stub") and not type_name(client) else None), False
