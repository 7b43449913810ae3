"""Rules for Entity Framework's tables. `entity:Pet` is the `DbSet` of pets, which uses their table."""

from inflection import underscore

from palace_core.syntax.application.facts import Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.strings import text_of


@rule(languages="csharp", words=("MigrationBuilder",))
def migrations(file: Source) -> None:
    for call in file.code.calls(r"(?<=igrationBuilder\.)\w+"):
        method = call.enclosing("function")
        table = call.argument(0, "name") if call.name.endswith("Table") else call.option("table")
        if table and method and method.name != "Down":
            record = file.provides if call.name == "CreateTable" else file.consumes
            record(f"table:{table.text.lower()}", call)
            if call.name == "RenameTable":
                file.provides(f"table:{text_of(call.option('newName')).lower()}", call)


@rule(languages="csharp", words=("Set<", "Repository<", "ToTable(", "[Table("))
def models(file: Source) -> None:
    if "[DbContext(" in file.text:  # a snapshot that a migration generated
        return
    for kind in file.code.names(r"DbSet(?=<)"):
        if (held := kind.parent) and held.form == "assignment":
            file.provides(f"entity:{kind.type_argument}", held, definition_target(held))
            tables = [f"table:{name}" for name in (held.name.lower(), underscore(held.name))]
            file.consumes([f"model:{kind.type_argument}", *tables], held)
    for call in file.code.calls("ToTable|Table"):
        owner = call.decorated or call.enclosing("class")
        key = f"table:{text_of(call.argument(0, 'name')).lower()}"
        typed = [link for outer in (call, *call.around("call")) for link in outer.chain]
        typed += filter(None, [call.receiver and call.receiver.declared_type])
        entity = next((link.type_argument for link in typed if link.name.startswith("Entity")), "")
        if owner and call.arguments and (entity or call.decorated):
            written = [Target.written(name) for name in file.code.names(f"(?<=<){entity}(?=>)")][:1]
            targets = [definition_target(owner)] if call.decorated else written
            file.provides(key, call, *targets)
            file.provides(f"model:{entity or owner.name}", call, *targets)
            file.consumes(key, call)
    for call in file.code.calls(r"Set(?=<)"):
        file.consumes([f"{family}:{call.type_argument}" for family in ("entity", "model")], call)
    for call in file.code.calls(r"(?<=\.)\w+") if "Repository<" in file.text else ():
        declared = call.receiver.declared_type if call.receiver else None
        if declared and declared.name.endswith("Repository"):
            file.consumes([f"{family}:{declared.type_argument}" for family in ("entity", "model")], call)
