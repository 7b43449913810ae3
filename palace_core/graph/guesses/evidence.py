"""Weighing what a file says about the type of a receiver that the resolver could not work out.

Only the file itself and the definitions are consulted, never another file's references. So a guess is
outdated only by the changes that would outdate a resolved edge.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from palace_core.graph.codebase import Codebase, CodeFile
from palace_core.graph.guesses.namesakes import Namesakes, Owner
from palace_core.graph.resolve.hierarchy import Hierarchy
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import Object, objects
from palace_core.index.terms import key_of

# Points of evidence that a receiver is of a type.
KNOWN = 1  # the file defines or names the type
NAMED_ALIKE = 2  # the receiver's name has the type's words
_SPELLED_ALIKE = 2  # and in the same form: `tags` is more like `tagsRouter` than like `Tag`
_SEEN = 2  # elsewhere in the file, a receiver of that name has the type, or is used just as that type is

_MOST_MEMBERS = 0.7  # of those used on a receiver, for it to be taken for a type that has them
_MOST_EVALUATED = 30  # references with the receiver's name
_MOST_OWNERS = 300  # of a member; one that more types have does not tell them apart


class Ranking(NamedTuple):
    """The owners of a member that have the most evidence, and how much that is."""

    points: int
    owners: list[Owner]


class Evidence:
    """For the references of one file."""

    def __init__(self, code: Codebase, resolver: Resolver, hierarchy: Hierarchy, file: CodeFile) -> None:
        self._code, self._resolver, self._hierarchy, self._file = code, resolver, hierarchy, file
        self._rankings: dict[tuple[str, str], Ranking] = {}
        self._known: dict[str, dict[Owner, None]] = {}
        self._seen: dict[str, set[Owner]] = {}
        self._used: dict[str, set[str]] = {}

    def namesakes(self, name: str) -> Namesakes:
        return self._code.cached(Namesakes, name, self._file.scoping.family)

    def ranking(self, receiver: str, name: str) -> Ranking:
        """Rank the types that have a member `name` by how likely `receiver` is to be one of them."""
        if (receiver, name) not in self._rankings:
            self._rankings[receiver, name] = self._rank(receiver, name)
        return self._rankings[receiver, name]

    def rules_out(self, receiver: str, name: str, owner: Object) -> bool:
        """Whether `receiver` cannot be an `owner`: that type has none of several other members used on it."""
        others, order = self._members_used(receiver) - {name}, self._resolver.method_order(owner)
        return (
            len(others) >= 2 and order.complete and not order.external and not self._count_had(owner, others)
        )

    def _rank(self, receiver: str, name: str) -> Ranking:
        namesakes, known = self.namesakes(name), self._known_owners(name)
        points: Counter[Owner] = Counter()
        for owner in dict.fromkeys(namesakes.resembling(receiver)):
            ours, theirs = key_of(receiver), key_of(owner[0])
            points[owner] = NAMED_ALIKE + (_SPELLED_ALIKE if ours in theirs or ours.endswith(theirs) else 0)
        for owner in self._seen_owners(receiver) if receiver else ():
            if owner in namesakes.by_owner:
                points[owner] += _SEEN
        if receiver and (owner_by_use := self._by_members_used(receiver, name)):
            points[owner_by_use] += _SEEN
        if not points:
            return (
                Ranking(KNOWN, self._first(known)) if known else Ranking(0, self._first(namesakes.by_owner))
            )
        points.update({owner: KNOWN for owner in points if owner in known})
        best = max(points.values())
        return Ranking(best, sorted(owner for owner in points if points[owner] == best))

    @staticmethod
    def _first(owners: Iterable[Owner]) -> list[Owner]:
        return list(islice(owners, _MOST_OWNERS))

    def _known_owners(self, name: str) -> dict[Owner, None]:
        """The types with a member of this name that the file defines or names."""
        if name not in self._known:
            namesakes = self.namesakes(name)
            mentioned = sorted(namesakes.by_owner_name.keys() & self._file.facts.names)
            named = (owner for found in mentioned for owner in namesakes.by_owner_name[found][:_MOST_OWNERS])
            self._known[name] = dict.fromkeys([*namesakes.by_path.get(self._file.path, ()), *named])
        return self._known[name]

    def _seen_owners(self, receiver: str) -> set[Owner]:
        """Return the types, with their ancestors, that any variable named `receiver` has in this file."""
        if receiver not in self._seen:
            file, resolver = self._file, self._resolver
            references = islice(file.facts.named(receiver), _MOST_EVALUATED)
            types = {found.bare for index in references for found in objects(resolver.evaluate(file, index))}
            ancestors = (above for found in types for above in resolver.method_order(found).types)
            self._seen[receiver] = {(above.name, above.file.path) for above in ancestors}
        return self._seen[receiver]

    def _by_members_used(self, receiver: str, name: str) -> Owner | None:
        """Return the one owner of `name` that best fits the other members used on `receiver`, or None."""
        others, candidates = self._members_used(receiver) - {name}, self.namesakes(name).by_owner
        if len(others) < 2 or len(candidates) > _MOST_OWNERS:
            return None
        declared = Counter(dict.fromkeys(candidates, 0))
        for member in others:
            declared.update(self.namesakes(member).by_owner.keys() & candidates.keys())
        (best, count), *runner_up = declared.most_common(2)
        if runner_up and runner_up[0][1] == count:
            return None
        for declaration in self._code.declarations_of(candidates[best][0])[:1]:
            owner = self._hierarchy.owner(declaration)
            if owner and self._count_had(owner, others) >= max(2, len(others) * _MOST_MEMBERS):
                return best
        return None

    def _members_used(self, receiver: str) -> set[str]:
        if receiver not in self._used:
            self._used[receiver] = self._file.facts.members_after(receiver)
        return self._used[receiver]

    def _count_had(self, owner: Object, members: set[str]) -> int:
        return sum(bool(self._resolver.member((owner,), member).found) for member in members)
