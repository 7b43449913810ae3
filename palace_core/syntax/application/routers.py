"""`Routers`: following routers that code builds by calls, as in `api := app.Group("/api")`."""

from palace_core.syntax.application.facts import Alias, Mount, Pattern, Router, Target
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression

_DEEPEST = 50  # names and groups, between a route and its router


class Routers:
    """Says which router an expression stands for. A framework overrides `created` and `grouped`.

    A router can be held in a variable, returned by a function, passed to one, or imported. A function
    stands both for the router that it returns and for the one that it is given.
    """

    def __init__(self, file: Source) -> None:
        self.file = file
        self._known: dict[Expression, Target] = {}
        self._depth = 0

    def created(self, call: Expression) -> Router | None:
        """Return the router, with `Target.made_at(call)`, if a call makes a new one."""
        return None

    def grouped(self, call: Expression) -> Pattern | None:
        """Return the path prefix if a call makes a group of routes within its receiver, else None."""
        return None

    def group_name(self, call: Expression) -> str:
        """Return what a group puts before the names of its routes."""
        return ""

    def of(self, expression: Expression) -> Target:
        """Return the router that an expression stands for, recording any creation or grouping on the way."""
        if expression not in self._known:
            self._known[expression] = Target.written(expression)
            if self._depth < _DEEPEST:
                self._depth += 1
                self._known[expression] = self._follow(expression)
                self._depth -= 1
        return self._known[expression]

    def is_made_here(self, expression: Expression) -> bool:
        """Whether this file is seen to create the router, or the group, that an expression stands for."""
        router = self.of(expression)
        return router.kind == "here" and router.column > 0

    def declare(self, call: Expression) -> None:
        """Record the router that a call makes, and the variable or function by which other files get it."""
        router = self.of(call)
        whole = (call.following or [call])[-1]
        holder = whole.parent
        if holder and holder.head and holder.form in ("assignment", "pair") and holder.value is whole:
            self.file.add(Alias(definition_target(holder), self.of(whole)))
            if holder.receiver or holder.form == "pair":  # a field, which is declared elsewhere
                self.file.add(Alias(Target.written(holder.head), self.of(whole)))
        function = call.enclosing("function")
        if function and any(self.of(result) == router for result in function.results):
            self.file.add(Alias(definition_target(function), router))

    def mount(self, parent: Expression, child: Expression, prefix: Pattern, at: Expression) -> None:
        self.file.add(Mount(self.of(parent), self.of(child), prefix, at.line, at.column))

    def passed_on(self, router: Expression) -> None:
        """If a router is an argument, as in `register(api)`, mount on it the routes that the callee adds."""
        call = router.parent
        if call and call.form == "call" and call.head and router in call.arguments:
            self.mount(router, call.head, Pattern(), call)

    def _follow(self, expression: Expression) -> Target:
        if expression.form == "call":
            return self._of_call(expression)
        if expression.form == "function":
            return definition_target(expression)
        definition = expression.definition
        if definition is None:
            return Target.written(expression)
        if definition.name != expression.name:
            return self._of_parameter(definition)
        if definition.form in ("assignment", "pair") and definition.value:
            return self.of(definition.value)
        return definition_target(definition)

    def _of_parameter(self, function: Expression) -> Target:
        call = function.parent
        if call and call.form == "call" and self.grouped(call) is not None:
            return self.of(call)
        return definition_target(function)

    def _of_call(self, call: Expression) -> Target:
        receiver = call.receiver
        if router := self.created(call):
            self.file.add(router)
            return router.router
        if receiver and (prefix := self.grouped(call)) is not None:
            group = Target.made_at(call)
            self.file.add(
                Mount(self.of(receiver), group, prefix, call.line, call.column, self.group_name(call))
            )
            return group
        if receiver and self.is_made_here(receiver):  # a method such as `layer` returns its router again
            return self.of(receiver)
        for argument in call.arguments[:3]:  # middleware around a router, as in `logged(mux)`
            if argument.form in ("name", "call") and self.is_made_here(argument):
                return self.of(argument)
        if receiver and (receiver.form == "call" or self._is_parameter(receiver)):
            return self.of(receiver)
        return self.of(call.head) if call.head else Target.made_at(call)

    def _is_parameter(self, name: Expression) -> bool:
        definition = name.resolved.definition
        return definition is not None and definition.name != name.resolved.name
