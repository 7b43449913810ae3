"""Django's managers, querysets, relations and settings.

Django makes these at run time, so its own code says little about them. Here a manager or a queryset carries
its model as a type argument. It is one of the repository's classes where the application defines one, or
where Django itself is in the tree, and an `ExternalType` otherwise.
"""

import re
from posixpath import dirname

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.rules import Rules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    Context,
    ExternalType,
    Function,
    Module,
    Object,
    Resolution,
    TupleType,
    Value,
    Values,
    external_name,
    instances,
    objects,
)
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import NONE, Kind, Op, Term
from palace_core.syntax.references.scoping import names

_MOST_FILES_OF_MODELS = 150
_MANAGER_NAMES = names("objects _default_manager _base_manager")
_MANAGERS = names("Manager BaseManager BaseUserManager UserManager")
_TO_ONE = names("ForeignKey OneToOneField")
_RELATIONS = _TO_ONE | {"ManyToManyField"}
_GIVING_A_ROW = names("get first last latest earliest create aget afirst alast acreate")
_GIVING_A_PAIR = names("get_or_create update_or_create aget_or_create aupdate_or_create")
_GIVING_ROWS = names(
    """alias all annotate complex_filter defer difference distinct exclude extra filter get_queryset
    intersection iterator none only order_by prefetch_related reverse select_for_update select_related union
    using"""
)
_GIVING_OTHER_ROWS = names("values values_list dates datetimes")
_METHODS = _GIVING_A_ROW | _GIVING_A_PAIR | _GIVING_ROWS | _GIVING_OTHER_ROWS | {"db_manager"}


class DjangoRules(Rules):
    family = "python"

    def missing_member(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if not isinstance(receiver, Object):
            return UNRESOLVED
        if self._extends(receiver, _MANAGERS):  # which passes what it lacks on to its queryset
            return self.resolver.member(self._queryset_of(receiver), name, usage)
        order = self.resolver.method_order(receiver)
        # A library's base class, such as `AbstractUser`, may be a model too.
        if name in _MANAGER_NAMES and (order.external or self._extends(receiver, {"Model"})):
            return Resolution(values=self._library_class("Manager", instances((receiver.bare,))))
        if not receiver.is_class and self._extends(receiver, {"Model", "AbstractUser", "AbstractBaseUser"}):
            return self._reverse_relation(receiver.bare, name)
        return UNRESOLVED

    def declared_value(self, declaration: Declaration, context: Context) -> Values:
        if declaration.scope.kind != Kind.CLASS or declaration.binding.kind != Kind.VARIABLE:
            return ()
        if kind := _relation_kind(declaration):
            related = self._related_model(declaration)
            return related if kind in _TO_ONE or not related else self._manager_of(related)
        file, value = declaration.file, declaration.binding.value
        if value == NONE or not re.search("Manager|manager|queryset", _callee_name(file, value)):
            return ()
        model = (context.receiver or Object(file, declaration.binding.scope)).bare
        assigned = self.resolver.evaluate(file, value, context)
        managers = [manager for manager in objects(assigned) if self._is_rows(manager)]
        if managers:
            return tuple(manager._replace(arguments=((model,),), is_class=False) for manager in managers)
        return self._library_class("Manager", (model,)) if _callee_name(file, value) in _MANAGERS else ()

    def call_result(self, file: CodeFile, call: Term, context: Context) -> Values:
        method = file.term(call.of) if call.of != NONE else None
        if method is None or method.op != Op.MEMBER:
            return ()
        if method.name == "as_manager":
            return instances(self.resolver.evaluate(file, method.of, context))
        if method.name == "from_queryset" and call.parts:  # a class with the methods of both
            return tuple(
                value for term in (method.of, call.parts[0]) for value in self.resolver.evaluate(file, term)
            )
        if method.name not in _METHODS:
            return ()
        # `super().filter()` gives what `self.filter()` would.
        is_super = method.of != NONE and file.term(method.of).op == Op.SUPER
        selves = (context.receiver,) if context.receiver else self.resolver.selves(file, method.scope)
        receivers = selves if is_super else self.resolver.evaluate(file, method.of, context)
        results = (self._result(rows, method.name, is_super) for rows in receivers if self._is_rows(rows))
        return sum(results, ())

    def may_mean(self, file: CodeFile, term: Term, declaration: Declaration) -> bool | None:
        # `settings.DEBUG` is a constant of whichever module the settings are read from.
        receiver = file.term(term.of).name if term.op == Op.MEMBER and term.of != NONE else ""
        if receiver not in ("settings", "config") or not term.name.isupper():
            return None
        return receiver in re.split("[/.]", declaration.file.path)

    def spellings(self, symbol: Symbol) -> list[str]:
        # A model is also used by the names that its relations add to other models.
        if symbol.kind != "class" or "models" not in symbol.path:
            return []
        [file] = self.code.files([symbol.path])
        return [
            name
            for name, numbers in self.code.cached(_reverse_accessors, symbol.path).items()
            if name.isidentifier()
            and any(file.declaration(number).scope.name == symbol.name for number in numbers)
        ]

    def _result(self, rows: Value, method: str, is_super: bool) -> Values:
        """Return what a standard method of a manager or a queryset gives."""
        models = _models_of(rows)
        if method in _GIVING_A_ROW:
            return models
        if method in _GIVING_A_PAIR:
            return (TupleType((models, ())),)
        if method == "db_manager":
            return (rows,)
        is_manager = isinstance(rows, Object) and self._extends(rows, _MANAGERS)
        querysets = self._queryset_of(rows, is_super) if isinstance(rows, Object) and is_manager else (rows,)
        return _holding(querysets, ()) if method in _GIVING_OTHER_ROWS else querysets

    def _queryset_of(self, manager: Object, skip_own: bool = False) -> Values:
        """Return a manager's queryset: as `get_queryset` or `from_queryset` says, or the standard one."""
        models = _models_of(manager)
        for owner in self.resolver.method_order(manager).types:
            if not self._extends(owner, _MANAGERS) and self._extends(owner, {"QuerySet"}):
                return _holding((owner,), models)
            for method in () if skip_own else owner.file.declared(owner.scope, "get_queryset"):
                if method.inner:
                    made = self.resolver.returned(
                        Function(owner.file, method.binding.inner, Context(manager))
                    )
                    if querysets := tuple(queryset for queryset in objects(made) if self._is_rows(queryset)):
                        return _holding(querysets, models)
        return self._library_class("QuerySet", models)

    def _manager_of(self, models: Values) -> Values:
        """Return the `objects` manager of these models, which is what a relation to them gives."""
        resolution = self.resolver.member(models, "objects")
        return sum((self.resolver.value_of(*pair) for pair in resolution.found), resolution.values)

    def _library_class(self, name: str, models: Values) -> Values:
        """Return an instance of Django's `Manager` or `QuerySet` that holds these models."""
        modules = self.code.files(self.code.cached(Codebase.paths_named, "django/db/models/__init__.py")[:1])
        found = self.resolver.member(tuple(map(Module, modules)), name).declarations
        classes = tuple(value for declaration in found for value in self.resolver.value_of(declaration))
        return _holding(classes or (ExternalType("QuerySet", certain=False),), models)

    def _is_rows(self, value: Value) -> bool:
        """Say whether a value is a manager or a queryset."""
        if isinstance(value, ExternalType):
            return value.name == "QuerySet"
        return isinstance(value, Object) and self._extends(value, _MANAGERS | {"QuerySet"})

    def _extends(self, start: Object, bases: set[str] | frozenset[str]) -> bool:
        """Say whether a class is or extends one of Django's classes with these names."""
        order = self.resolver.method_order(start.bare)
        return any(external_name(base) in bases for base in order.external) or any(
            ancestor.name in bases and "django/db/" in ancestor.file.path for ancestor in order.types
        )

    # Relations

    def _related_model(self, field: Declaration) -> Values:
        """Return the model that a relation points at, whether by its class or by a string."""
        file = field.file
        parts = file.term(field.binding.value).parts
        if parts and (classes := objects(self.resolver.evaluate(file, parts[0]))):
            return instances(tuple(classes))
        target = re.search(
            r"""(?:\(|\bto\s*=)\s*['"](?:(\w+)\.)?(\w+)['"]|\bto\s*=\s*(\w+)\s*[,)]""",
            _text_of(self.code, field),
        )
        if target is None:
            return ()
        app, name = target[1] or "", target[2] or target[3]
        if name == "self":
            return (Object(file, field.binding.scope),)
        found = [] if app else [model for model in file.declared(0, name) if model.inner]
        if not found:
            declared = self.resolver.top_level(self.family, name).get("", [])
            models = [model for model in declared if "models" in model.file.path and app in model.file.path]
            found = nearest(models, file.path)
        return instances(self.resolver.value_of(found[0])) if len(found) == 1 else ()

    def _reverse_relation(self, model: Object, name: str) -> Resolution:
        """Resolve `author.book_set`, or a relation's `related_name`. It leads through the related model."""
        ancestors = [ancestor.bare for ancestor in self.resolver.method_order(model).types]
        for path in self.code.cached(_files_of_models, model.file.path, model.name):
            for number in self.code.cached(_reverse_accessors, path).get(name, ()):
                field = self.code.files([path])[0].declaration(number)
                if set(ancestors) & set(self._related_model(field)):
                    holder = (Object(field.file, field.binding.scope),)
                    rows = holder if _relation_kind(field) == "OneToOneField" else self._manager_of(holder)
                    related = field.file.naming(field.binding.scope)
                    return Resolution(values=rows, through=(related,) if related else ())
        return UNRESOLVED


def _files_of_models(code: Codebase, home: str, model: str) -> list[str]:
    """Return a model's own file, and the other files of models that name it."""
    paths = code.cached(_models_near, dirname(home))
    return [home, *(path for path in paths if path != home and model in code.text(path))]


def _models_near(code: Codebase, home_folder: str) -> list[str]:
    """Return the files of models. Of very many, only those in one folder."""
    packages = [path for folder in code.folders_named("models") for path in code.folders.get(folder, ())]
    paths = [*code.paths_named("models.py"), *packages]
    if len(paths) > _MOST_FILES_OF_MODELS:  # then a name as common as `Author` mostly means another class
        return [path for path in paths if dirname(path) == home_folder]
    return paths


def _reverse_accessors(code: Codebase, path: str) -> dict[str, list[int]]:
    """Return the numbers of a file's relation fields, by the name that each adds to its target model."""
    accessors: dict[str, list[int]] = {}
    for file in code.files([path]):
        for number in file.bindings.where("kind", Kind.VARIABLE):
            field = file.declaration(number)
            if field.scope.kind == Kind.CLASS and (kind := _relation_kind(field)):
                chosen = re.search(r"""related_name\s*=\s*['"](.*?)['"]""", _text_of(code, field))
                usual = field.scope.name.lower() + ("" if kind == "OneToOneField" else "_set")
                accessors.setdefault(chosen[1] if chosen else usual, []).append(number)
    return accessors


def _text_of(code: Codebase, field: Declaration) -> str:
    binding = field.binding
    return "\n".join(code.lines(field.file.path)[binding.line - 1 : binding.visible_from[0]])


def _callee_name(file: CodeFile, index: int) -> str:
    """Return the last name that a call calls, such as `from_queryset` in `a.from_queryset(b)()`."""
    if index == NONE or file.term(index).op != Op.CALL:
        return ""
    callee = file.term(index).of
    return "" if callee == NONE else file.term(callee).name or _callee_name(file, callee)


def _relation_kind(field: Declaration) -> str:
    """Return the class of a field if it is a relation, and else ""."""
    name = _callee_name(field.file, field.binding.value)
    return name if name in _RELATIONS else ""


def _models_of(rows: Value) -> Values:
    return rows.arguments[0] if isinstance(rows, Object | ExternalType) and rows.arguments else ()


def _holding(containers: Values, models: Values) -> Values:
    """Return instances of these managers or querysets that hold the models."""
    typed = [container for container in instances(containers) if isinstance(container, Object | ExternalType)]
    return tuple(container._replace(arguments=(models,)) for container in typed)


RULES = DjangoRules
