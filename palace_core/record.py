"""The base of the records that the core returns: frozen dataclasses that cost nothing to declare.

Importing `dataclasses` and generating a dozen classes takes a sixth of the hook's whole run. So the methods
are written once, here, and `dataclasses` is loaded only for a caller that uses its functions on a record.
"""

from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar, dataclass_transform


class _AsInTwin:
    """An attribute of the ordinary dataclass that has the same fields."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, record: object, owner: type) -> object:
        return getattr(_twin(owner), self._name)


@dataclass_transform(frozen_default=True)
class Record:
    """Fields are the annotations of a direct subclass, and defaults are plain immutable values."""

    _defaults: ClassVar[dict[str, object]]
    _names: ClassVar[tuple[str, ...]]
    _name_set: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        cls._names = tuple(cls.__annotations__)
        cls._name_set = frozenset(cls._names)
        cls._defaults = {name: vars(cls)[name] for name in cls._names if name in vars(cls)}

    if not TYPE_CHECKING:  # a type checker works these out from the fields
        __dataclass_fields__ = _AsInTwin()
        __dataclass_params__ = _AsInTwin()
        __match_args__ = _AsInTwin()

        def __init__(self, *values: object, **named: object) -> None:
            state = self.__dict__
            if not named and len(values) == len(self._names):  # a search makes hundreds this way
                state.update(zip(self._names, values))  # noqa: B905 (the keyword costs a quarter of the time)
                return
            twice = named and not named.keys().isdisjoint(self._names[: len(values)])
            state.update(self._defaults, **named)
            state.update(zip(self._names, values, strict=False))
            if state.keys() != self._name_set or len(values) > len(state) or twice:
                raise TypeError(f"{type(self).__name__} takes {', '.join(self._names)}")

        def __setattr__(self, name: str, value: object) -> None:
            _refuse(name)

        def __delattr__(self, name: str) -> None:
            _refuse(name)

    def __eq__(self, other: object) -> bool:
        return self.__dict__ == other.__dict__ if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(fields_of(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in fields_of(self).items())
        return f"{type(self).__name__}({fields})"


R = TypeVar("R", bound=Record)  # a bound in quotes would cost every command 3 ms, to compile it


def fields_of(record: Record) -> dict[str, Any]:
    """Return a record's fields by name, in order."""
    return {name: record.__dict__[name] for name in record._names}


def replace(record: R, /, **changes: object) -> R:
    return type(record)(**record.__dict__ | changes)


@cache
def _twin(record: Any) -> type:
    from dataclasses import dataclass

    namespace = {"__annotations__": record.__annotations__, "__module__": record.__module__}
    return dataclass(frozen=True)(type(record.__name__, (), namespace | record._defaults))


def _refuse(name: str) -> NoReturn:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"cannot change the field {name!r}")
