"""Rules for the models of object-relational mappers, and for the calls that name a model in a string."""

import re

from palace_core.frameworks.http.calls import words_in
from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.frameworks.tables.sql import table_key
from palace_core.syntax.application.facts import Positioned, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known, text_of

_PRISMA_ACTIONS = (
    r"find(?:Unique|First|Many)\w*|(?:create|update|delete)(?:Many\w*)?|upsert|count|aggregate|groupBy"
)


def _declare(file: Source, table: str, model: str, at: Positioned, target: Target) -> None:
    """Record a model as a definition of its table, and as a user of the table's migrations."""
    file.provides(table_key(table), at, target)
    file.provides(f"model:{model}", at, target)
    file.consumes(table_key(table), at)


def _declare_class(file: Source, table: str, model: Expression) -> None:
    _declare(file, table, model.name, model, definition_target(model))


def _plural(name: str) -> str:
    from inflection import pluralize

    return pluralize(name)


def _snake_case(name: str) -> str:
    return "_".join(words_in(name))


def _setting(owner: Expression | None, name: str) -> Expression | None:
    """Return the value that the body of a class gives to a name."""
    assigned = (found.value for found in owner.inside("assignment") if found.name == name) if owner else ()
    return next(iter(assigned), None)


def _django_app(path: str) -> str:
    return re.split(r"/(?:models|migrations)\b", f"/{path}")[0].rpartition("/")[2]


@rule(languages="python", paths=r"(?:^|/)models(?:/.*)?\.py$", words=("django",))
def django_models(file: Source) -> None:
    for _, _, match in file.find(r"(?m)^class (\w+)\("):
        token = file.code.root.node.named_descendant_for_byte_range(*match.span(1))
        model = file.code.wrap(token).parent if token else None
        if model is None or not re.search(
            r"\bmodels\.(?:Model\b|\w*(?:Field|Key)\()|\(Model\)", model.source
        ):
            continue
        meta = next((inner for inner in model.inside("class") if inner.name == "Meta"), None)
        is_helper = any(base.name.endswith(("Manager", "QuerySet", "Field")) for base in model.parts)
        if not (is_helper or _setting(meta, "abstract") or _setting(meta, "proxy")):
            usual = f"{text_of(_setting(meta, 'app_label'), _django_app(file.path))}_{model.name}"
            _declare_class(file, text_of(_setting(meta, "db_table"), usual), model)
            file.consumes(table_key(usual), model)  # as its migrations call it
            _provide_reverse_relations(file, model)


def _provide_reverse_relations(file: Source, model: Expression) -> None:
    """Record the names of reverse relations that say which model they lead to, whatever their receiver."""
    for field in model.inside("call"):
        if field.name in ("ForeignKey", "OneToOneField", "ManyToManyField") and (
            to := field.argument(0, "to")
        ):
            usual = model.name.lower() + ("" if field.name == "OneToOneField" else "_set")
            name = text_of(field.option("related_name"), usual)
            if name.endswith("_set"):
                file.provides(f"model:{name}", model, definition_target(model))
            elif re.search(r"(?i)user(?:_model)?\W*$", to.source):
                file.provides(f"model:user.{name}", model, definition_target(model))


@rule(paths=r"\.(?:py|html)$", words=("_set", "user."), is_deferred=True)
def django_reverse_relations(file: Source) -> None:
    """Record `check.ping_set` and `request.user.profile`, whose receivers often have no known type."""
    for pattern in (r"\.(\w+_set)\b(?!\(| =)", r"(user\.\w+)\b(?!\()"):
        for name, at, _ in file.find(pattern):
            file.consumes(f"model:{name}", at, is_certain=False)


@rule(languages="python", words=("migrations.", "get_model("))
def django_migrations(file: Source) -> None:
    operation = r"""migrations\.(\w+)\(\s*(?:(?:model_|old_)?name=)?["'](\w+)["']"""
    for name, at, match in file.find(operation):
        key = table_key(f"{_django_app(file.path)}_{match[2].decode()}")
        file.provides(key, at, is_secondary=name != "CreateModel")
    for app, at, match in file.find(r"""get_model\(\s*["'](\w+)(?:["'],\s*["']|\.)(\w+)["']"""):
        file.consumes([table_key(f"{app}_{match[2].decode()}"), f"model:{match[2].decode()}"], at)


@rule(languages="python", words=("__tablename__", "table=True", "db.Model", "sqlalchemy"))
def sqlalchemy_models(file: Source) -> None:
    for marker in file.code.named("__tablename__|table|Model", "assignment", "pair", "member"):
        model = marker.parent
        if model is None or model.form != "class" or _setting(model, "__abstract__"):
            continue
        usual = {"table": model.name, "Model": _snake_case(model.name)}.get(marker.name, "")
        if marker.name == "__tablename__" or marker in model.parts:
            _declare_class(file, text_of(_setting(model, "__tablename__"), usual), model)
    for call in file.code.calls("Table"):
        if call.parent and call.parent.form == "assignment" and "metadata" in call.source.lower():
            _declare_class(file, text_of(call.argument(0)), call.parent)


@rule(languages="prisma")
def prisma_models(file: Source) -> None:
    for name, at, match in file.find(r"(?m)^(?:model|view)\s+(\w+)\s*\{((?>.*\n(?!\}|model\s))*+.*)"):
        mapped = re.search(rb'@@map\((?:name:\s*)?"([^"]+)"', match[2])
        table = mapped[1].decode() if mapped else name
        _declare(file, table, name[0].lower() + name[1:], at, Target.defined(name, at.line))


@rule(languages=SCRIPTS, words=("risma", "db.", "tx.", "models.", "client."), is_deferred=True)
def prisma_calls(file: Source) -> None:
    """Record uses of models by Prisma calls, Drizzle's `db.query.pets` and Sequelize's `models.Pet`."""
    calls = rf"\.(\w+)\s*\.(?:{_PRISMA_ACTIONS})[(<]|\b(?:models|db)\.([A-Z]\w+)\."
    for name, at, match in file.find(calls):
        client = file.data[max(match.start() - 40, 0) : match.start()]
        if match[2] or re.search(
            rb"(?i)(?:prisma\w*|db|tx|trx|client|query|transaction)(?:\(\))?\s*$", client
        ):
            file.consumes(f"model:{name}", at)


@rule(
    languages=SCRIPTS,
    words=("drizzle-orm", "@Entity", "@Table", "@Schema", "equelize", "mongoose", "tableName"),
)
def script_models(file: Source) -> None:
    """Record the models and tables of JavaScript ORMs, such as Drizzle, TypeORM, Sequelize and Mongoose."""
    for call in file.code.calls(r"Entity|Table|Schema|(?:pg|mysql|sqlite)Table|define|init|model"):
        holder = call.parent if call.parent and call.parent.form == "assignment" else call
        given, option = text_of(call.argument(0)), text_of(call.option("tableName", "collection"))
        if model := call.decorated:
            usual = _snake_case(model.name) if call.name == "Entity" else _plural(model.name)
            names = (option, given, text_of(call.option("name")), usual)
            _declare_class(file, next(filter(is_known, names)), model)
        elif call.name == "init" and call.receiver and "sequelize" in call.source:
            model = call.enclosing("class") or call.receiver.resolved
            _declare_class(file, option or _plural(text_of(call.option("modelName"), model.name)), model)
        elif not is_known(given) or call.name in ("init", "Entity", "Table", "Schema"):
            continue
        elif call.name.endswith("Table"):
            _declare_class(file, given, holder)
        elif len(call.arguments) == 1:
            file.consumes(f"model:{given}", call)
        elif re.search("(?i)sequelize|mongoose", file.text):
            target = definition_target(holder) if holder.name != "exports" else Target.whole_file()
            table = next(filter(is_known, (option, text_of(call.argument(2)), _plural(given))))
            _declare(file, table, given, holder, target)
    for setting in file.code.named("tableName", "pair", "assignment", "function"):
        value = setting.results[0] if setting.form == "function" and setting.results else setting.value
        file.consumes(table_key(text_of(value)), setting.enclosing("class") or setting)


@rule(languages="go", words=('gorm:"', "gorm.Model", 'xorm:"', "bun.BaseModel", "TableName()"))
def go_models(file: Source) -> None:
    """Record the Go structs that are GORM, XORM or Bun models, with their tables."""
    method = r'(\w+)\) TableName\(\) string \{\s*return "(\w+)"'
    named = {name: match[2].decode() for name, _, match in file.find(method)}
    for name, at, match in file.find(r"(?m)^type (\w+) struct \{((?>.*\n(?!\}|type ))*+.*)"):
        body = match[2].decode(errors="replace")
        tagged = re.search(r'bun:"table:(\w+)', body)
        table = named.get(name) or (tagged[1] if tagged else "")
        if not table and re.search(r'gorm\.Model|bun\.BaseModel|gorm:"', body):
            table = _plural(_snake_case(name))
        elif not table and re.search(r'xorm:"[^"]*\b(?:pk|PK)\b', body):
            table = _snake_case(name)
        if table:
            _declare(file, table, name, at, Target.defined(name, at.line))


@rule(languages="rust", words=("table!", "::table", "::dsl", "table_name"))
def diesel_tables(file: Source) -> None:
    """Record the tables that Diesel defines and uses, and those of SeaORM's entities."""
    for name, at, _ in file.find(r"table!\s*[{(](?>\s*(?:use |//|#\[).*)*+\s*(?:\w+\.)?(\w+)"):
        file.provides(table_key(name), at)
    for name, at, _ in file.find(r"\b(\w+)::(?:table|dsl)\b(?!!)"):
        file.consumes(table_key(name), at)
    for name, _, match in file.find(r'table_name\s*=\s*"?(?:\w+::)*(\w+)(?s:.{0,500}?)\bstruct\s+(\w+)'):
        file.consumes(table_key(name), file.position(match.start(2)))
