"""Rules that join an operation's root fields with the schema's fields and their resolvers.

As for gRPC, a resolver provides `rpc:type.field`, and the schema's field `contract:type.field`.
"""

import re

from palace_core.frameworks.grpc.rules import key_of
from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.syntax.application.facts import Positioned, Target
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.classes import classes_in, methods_of
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of

_ROOTS = "Query|Mutation|Subscription"
_TOKEN = rb'"""(?s:.*?)"""|"[^"\n]*"|#[^\n]*|\$\{[^{}]*\}|\.\.\.\s*(?:on\s+)?\w*|[@$]?\w++(?:\s*+:)?|[{}()]'
_DOCUMENT = r"\b(?:query|mutation|subscription|type)(?: +\w+)?(?: ?\(\s*\$| ?\{)"
_RESOLVING = rf"(?:Dgs)?({_ROOTS})(?:Mapping)?|ResolveField|FieldResolver|SchemaMapping|BatchMapping|DgsData"
_USES_GRAPHQL = r"(?i)graphql|apollo|urql|graphene|strawberry|ariadne|gqlgen"


@rule(languages="graphql")
def documents(file: Source) -> None:
    _read_document(file, 0, len(file.data))


@rule(languages=CODE_LANGUAGES, words=("gql", "graphql", "GraphQL", "GRAPHQL", "mutation "))
def documents_in_strings(file: Source) -> None:
    for string in file.code.strings(_DOCUMENT):
        opening = re.match(rb"""[A-Za-z@$]{0,2}["'`]*""", string.node.text or b"")
        _read_document(file, string.node.start_byte + (opening.end() if opening else 0), string.node.end_byte)


def _read_document(file: Source, start: int, end: int) -> None:
    """Record the operations of a GraphQL document, and the top-level fields that each one requests."""
    braces = parentheses = 0
    heading: list[str] = []
    for token in re.compile(_TOKEN).finditer(file.data, start, end):
        text = token[0].decode(errors="replace")
        parentheses += (text == "(") - (text == ")")
        if parentheses or not re.match(r"[\w{}]", text):
            continue
        braces += (text == "{") - (text == "}")
        at, name = file.position(token.start()), text.rstrip(": \t\r\n")
        if text == "}" and not braces:
            heading = []
        elif not braces:
            is_keyword = name in ("type", "query", "mutation", "subscription") and len(heading) != 1
            heading = [name] if is_keyword else [*heading[:2], name]
            if len(heading) == 2 and heading[0] in _ROOTS.lower().split("|") and file.language == "graphql":
                file.provides(f"operation:{name.lower()}", at, Target.defined(name, at.line))
        elif braces == 1 and name.isidentifier() and heading[:1] == ["type"] and len(heading) > 1:
            if re.compile(rb"\w+\s*[:(]").match(file.data, token.start()):  # a field, and not its type
                file.provides(key_of("contract", heading[1], name), at, Target.defined(name, at.line))
                file.consumes(key_of("rpc", heading[1], name), at)
        elif braces == 1 and text.isidentifier():  # with a colon, it would be an alias
            for family in ("rpc", "contract"):
                file.consumes(key_of(family, (heading or ["query"])[0], name), at)


@rule(languages=f"{SCRIPTS} vue svelte", words=("Document", "Query(", "Mutation(", "Subscription(", "GQL"))
def generated_hooks(file: Source) -> None:
    """Link generated names, such as `useListPetsQuery` and `ListPetsDocument`, to their GraphQL operation."""
    if file.project("package.json", "graphql-codegen") is not None:
        for name, at, _ in file.find(rf"\buse(\w+?)(?:Lazy|Suspense)?(?:{_ROOTS})\(|\b([A-Z]\w*)Document\b"):
            file.consumes(f"operation:{name.lower()}", at, via="call")


def _resolves(file: Source, owner: str, field: str, at: Positioned, *targets: Target) -> None:
    if owner and field:
        file.provides(key_of("rpc", owner, field), at, *targets)


@rule(languages=SCRIPTS, words=("Query:", "Mutation:", "Subscription:", "Query =", "Mutation ="))
def resolver_maps(file: Source) -> None:
    if not re.search(_USES_GRAPHQL + "|resolver", file.path + file.text):
        return
    for root in file.code.named(rf"(?:{_ROOTS})(?=:| =)", "pair", "assignment"):
        for owner in root.parent.pairs if root.form == "pair" and root.parent else [root]:
            fields = owner.value.resolved if owner.value else owner
            for field in fields.parts if fields.form == "list" else ():
                value = field.value if field.form == "pair" else field
                inner = value.option("subscribe", "resolve") if value and value.form == "list" else None
                _resolves(file, owner.name, field.name, field, *handler_targets(inner or value))


@rule(languages=f"{SCRIPTS} java kotlin", words=("@Resolver", "graphql.data", "graphql.dgs"))
def decorated_resolvers(file: Source) -> None:
    """Record the GraphQL resolvers that decorators declare in NestJS, TypeGraphQL, Spring and DGS."""
    for owner in classes_in(file.code.root):
        for method in methods_of(owner):
            for mark in method.decorators:
                if kind := re.fullmatch(_RESOLVING, mark.name):
                    strings = [part for part in mark.arguments[:1] if part.form == "text"]
                    name = mark.option("name", "field", "value") or next(iter(strings), None)
                    parent = kind[1] or _parent_type(owner, method, mark)
                    _resolves(file, parent, text_of(name, method.name), method, definition_target(method))


def _parent_type(owner: Expression, method: Expression, mark: Expression) -> str:
    outer = owner.decorator("Resolver", "SchemaMapping") or mark
    if named := mark.option("typeName", "parentType") or outer.option("typeName"):
        return named.text
    if outer.name == "Resolver":  # `@Resolver(() => Pet)` or `@Resolver("Pet")`
        return "".join(re.findall(r"\w+", outer.source)[-1:])
    source = method.parts[0].declared_type if method.parts else None
    return source.type_argument or source.name if source else ""


@rule(languages="python", words=("graphene", "strawberry", "ariadne"))
def python_resolvers(file: Source) -> None:
    for owner in classes_in(file.code.root):
        root = re.search(r"(?:Quer(?:y|ies)|Mutations?|Subscriptions?)$", owner.name)
        parent = root[0].replace("ies", "y").removesuffix("s") if root else owner.name.removesuffix("Type")
        for member in owner.inside("function", "assignment"):
            value, mark = member.value, member.decorator("field", "mutation", "subscription")
            if member.form == "function" and (mark or member.name.startswith("resolve_")):
                name = text_of(mark and mark.option("name"), member.name.removeprefix("resolve_"))
                _resolves(file, parent, name, member, definition_target(member))
            elif value and value.form == "call" and (resolver := value.option("resolver")):
                _resolves(file, parent, member.name, member, *handler_targets(resolver))
            elif (
                root
                and value
                and value.name == "Field"
                and value.receiver
                and value.receiver.name[:1].isupper()
            ):
                mutation = Target.written(value.receiver)
                members = (
                    mutation.then(name) for name in ("perform_mutation", "mutate_and_get_payload", "mutate")
                )
                _resolves(file, parent, member.name, member, *members, mutation)
    for call in file.code.calls("field") if "ariadne" in file.text else ():
        if call.decorated and call.receiver and call.arguments:
            made = call.receiver.resolved
            parent = text_of(made.argument(0), made.name.removesuffix("Type"))
            _resolves(file, parent, call.arguments[0].text, call, definition_target(call.decorated))


@rule(languages="go", words=("Resolver) ",))
def gqlgen_resolvers(file: Source) -> None:
    for owner, _, match in file.find(r"(?m)^func \(\w+ \*(\w+)Resolver\) ([A-Z]\w*)\(\s*\w+ context\."):
        name, at = match[2].decode(), file.position(match.start(2))
        _resolves(file, owner, name, at, Target.defined(name, at.line))


@rule(languages="ruby", paths="graphql/", words=("field :",))
def ruby_fields(file: Source) -> None:
    for call in file.code.calls("field"):
        if (owner := call.enclosing("class")) and call.arguments:
            name, resolver = call.arguments[0].text, call.option("resolver", "mutation", "subscription")
            targets = [Target.written(resolver).then("resolve"), Target.written(resolver)] if resolver else []
            own = definition_target(owner).then(text_of(call.option("resolver_method"), name))
            _resolves(file, owner.name.removesuffix("Type"), name, call, *targets, own)
