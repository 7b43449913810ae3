"""Rules for JPA's entities and Spring Data's repositories."""

import re

from inflection import underscore

from palace_core.frameworks.spring.annotations import JVM, values_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.classes import classes_in, methods_of, type_name

_INHERITED = (
    r"save(?:All)?(?:AndFlush)?|find(?:All|One|ById|AllById)|existsById|count|get(?:One|ById|ReferenceById)"
    r"|delete(?:All)?(?:ById)?(?:InBatch)?|findByIdOrNull"
)


@rule(languages=JVM, words=("@Entity", "@Table", "@Document("))
def entities(file: Source) -> None:
    for entity in classes_in(file.code.root):
        marks = [found for name in ("Table", "Entity", "Document") if (found := entity.decorator(name))]
        names = [name.text for mark in marks for name in values_of(mark, "name", "value", "collection")]
        if marks:
            key, target = _table([*names, entity.name][0]), definition_target(entity)
            file.provides(key, entity, target)
            file.consumes(key, entity)
            file.provides(f"model:{entity.name}", entity, target)
    for call in file.code.calls("JoinTable|CollectionTable|SecondaryTable"):
        for name in values_of(call, "name"):
            file.consumes(_table(name.text), call)


def _table(name: str) -> str:
    """Return the key of a table, with its name in snake case as Spring Boot writes it."""
    return "table:" + underscore(name.strip('`"'))


@rule(languages=JVM, words=("Repository",))
def repositories(file: Source) -> None:
    """Link a Spring Data repository, its methods and calls of its inherited methods to its entity."""
    for base in file.code.names(r"\w*Repository(?=\s*<)"):
        owner = base.enclosing("class")
        if owner and base in owner.parts and base.type_argument:
            file.provides(f"entity:{owner.name}", owner, definition_target(owner))
            for user in (owner, *methods_of(owner)):
                file.consumes(f"model:{base.type_argument}", user)
    for call in file.code.calls(_INHERITED):
        if re.search("Repo|Dao", repository := type_name(call.receiver)):
            file.consumes(f"entity:{repository}", call)
