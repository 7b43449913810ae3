"""`Keys`: where each table, template, job, label or other key is defined."""

from functools import cached_property
from typing import Any, NamedTuple

from palace_core.graph.application.places import Outlines, line_symbol
from palace_core.graph.application.store import FactStore, Found, name_in
from palace_core.graph.resolve.paths import shared_depth
from palace_core.groups import grouped
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.syntax.application.facts import FAMILIES, Family
from palace_core.workspace.roles import is_migration, is_test

_MOST_NAMESAKES = 3  # of a symbol that is only known by its name


class Provider(NamedTuple):
    """A key, the line that provides it, and the definition that it leads to."""

    key: str
    path: str
    line: int
    column: int
    rule: str
    symbol: Symbol
    has_target: bool = True  # the definition is code that the rule pointed at, such as a model's class
    is_secondary: bool = False


class Keys:
    """Looks up the definitions of keys, in one snapshot of the index."""

    def __init__(self, reader: Reader, store: FactStore, outlines: Outlines) -> None:
        self._reader, self._store, self._outlines = reader, store, outlines
        self._providers: dict[str, list[Provider]] = {}
        self._provided_in: dict[str, list[Provider]] = {}

    def definitions_named(self, name: str) -> list[Symbol]:
        """Return the definitions of the keys with a name, such as a table's or a template's."""
        keys = [found.fact.key for found in self._store.provisions(name=name)]
        keys += [key for key in [f"table:{name.lower()}"] if name[:1].islower() and self.providers_of(key)]
        keys += [found.key for found in self.composed if name_in(found.key) == name]
        wanted = [key for key in dict.fromkeys(keys) if family_of(key).is_a_name]
        wanted = [key for key in wanted if key.startswith("table:")] or wanted
        found = [symbol for key in wanted for symbol in self.definitions_of(key)]
        for family, how in FAMILIES.items() if not found else ():
            # A word after FROM need not be a table, so uses alone only count where no table is declared.
            if not how.needs_provider and not (family == "table" and self._store.keys_of_family(family)):
                found += self.definitions_of(f"{family}:{name}")
        return list(dict.fromkeys(found))

    def definitions_of(self, key: str) -> list[Symbol]:
        """Return a key's definitions, the best first, without secondary ones such as later migrations.

        If all only alter it, return the best of them. If nothing provides it, return its first use, if any.
        """
        providers = sorted(self.providers_of(key), key=precedence)
        if providers:
            return [found.symbol for found in providers if not found.is_secondary] or [providers[0].symbol]
        family, _, name = key.partition(":")
        uses = [found for found in self._store.consumptions(name=name) if found.fact.keys[0] == key]
        first = min(uses, key=lambda found: is_test(found.path), default=None)
        return [line_symbol(first.path, name, family, first.fact.line)] if first else []

    def key_defined_by(self, symbol: Symbol, *families: str) -> Provider | None:
        """Return the provider that a symbol is the definition of, within some families of keys, or None."""
        own = (found for found in self.providers_in(symbol.path) if found.symbol == symbol)
        return next((found for found in own if found.key.partition(":")[0] in families), None)

    def names_in_family(self, family: str) -> set[str]:
        """Return the names of the keys of a family, such as `table`, that files outside the tests provide."""
        composed = (
            (found.path, name_in(found.key)) for found in self.composed if found.key.startswith(f"{family}:")
        )
        return {name for path, name in (*self._store.keys_of_family(family), *composed) if not is_test(path)}

    def messages_at(self, path: str, line: int) -> list[Provider]:
        """Return the constants on a line that hold a translation key."""
        return [one for one in self.providers_in(path) if one.line == line and one.key.startswith("message:")]

    def providers_of(self, key: str) -> list[Provider]:
        """Return every provider of a key."""
        if key not in self._providers:
            name = name_in(key)
            stored = [
                self._provider(found) for found in self._store.provisions(name=name) if found.fact.key == key
            ]
            implied = [
                Provider(key, found.path, found.line_start, 1, "", found) for found in self._implied(key)
            ]
            self._providers[key] = stored + self._composed_by_key.get(key, []) + implied
        return self._providers[key]

    # Every file provides `file:PATH`, and every symbol `symbol:LANGUAGE:NAME`, with or without the
    # names of its owners. A member also provides `symbol:LANGUAGE:.NAME`.

    def _implied(self, key: str) -> list[Symbol]:
        family, _, name = key.partition(":")
        if family == "file":
            file = self._reader.file(name)
            return [self._outlines.whole_file(name)] if file and not file.skipped else []
        if family != "symbol":
            return []
        found = self._reader.definitions(name.rpartition(":")[2].rpartition(".")[2])
        found = [
            symbol for symbol in found if not is_test(symbol.path) and name in self.implied_names(symbol)
        ]
        named = {(symbol.path, symbol.qualified) for symbol in found}
        found = [symbol for symbol in found if (symbol.path, symbol.parent) not in named]  # constructors
        return found if len({(symbol.path, symbol.qualified) for symbol in found}) <= _MOST_NAMESAKES else []

    def implied_names(self, symbol: Symbol) -> list[str]:
        """Return the names of the `file:` or `symbol:` keys that a symbol provides without any rule."""
        file, parts = self._reader.file(symbol.path), symbol.qualified.split(".")
        if file is None or symbol == self._outlines.whole_file(symbol.path):
            return [symbol.path]
        names = [".".join(parts[start:]) for start in range(len(parts))]
        as_member = [f".{symbol.name}"] if symbol.parent else []
        return [f"{file.language}:{name}" for name in (*names, *as_member)]

    def _provider(self, found: Found) -> Provider:
        path, rule, fact = found
        symbol = self._outlines.provided(path, fact)
        return Provider(
            fact.key, path, fact.line, fact.column, rule, symbol, bool(fact.targets), fact.is_secondary
        )

    def providers_in(self, path: str) -> list[Provider]:
        """Return the providers whose definitions are in a file."""
        if path not in self._provided_in:
            stored = [self._provider(found) for found in self._store.provisions(path=path)]
            self._provided_in[path] = stored + [found for found in self.composed if found.symbol.path == path]
        return self._provided_in[path]

    @cached_property
    def composed(self) -> list[Provider]:
        """The providers whose definitions may be in another file."""
        rows: list[Any] = self._store.meta("providers") or []
        return [Provider._make((*row[:-1], Symbol(*row[-1]), True, False)) for row in rows]

    @cached_property
    def _composed_by_key(self) -> dict[str, list[Provider]]:
        return grouped(self.composed, lambda provider: provider.key)


def family_of(key: str) -> Family:
    """Return how keys of the same family behave. The family of `table:pets` is `table`."""
    return FAMILIES.get(key.partition(":")[0], Family())


def precedence(provider: Provider, user: str = "") -> tuple[bool, bool, bool, bool, int]:
    """Return a sort key that puts the best definition first: primary, not in a test or migration, nearest."""
    path = provider.path
    return (
        provider.is_secondary,
        is_test(path),
        is_migration(path),
        not provider.has_target,
        -shared_depth(path, user),
    )
