"""Mind Palace's public API: `Palace`, the records that it returns, and the errors that it raises.

Names are imported on first use, which keeps them off the command line's start-up path.
"""

from typing import TYPE_CHECKING

from palace_core.version import __version__ as __version__

if TYPE_CHECKING:
    from palace_core.context.records import (
        ChangedFile as ChangedFile,
        ContextPack as ContextPack,
        Passage as Passage,
        Reference as Reference,
    )
    from palace_core.errors import (
        ConfigError as ConfigError,
        InputError as InputError,
        NotFoundError as NotFoundError,
        PalaceError as PalaceError,
        StorageError as StorageError,
        WorkspaceError as WorkspaceError,
    )
    from palace_core.graph.application.records import (
        RouteHandler as RouteHandler,
        RouteReport as RouteReport,
        RouteSummary as RouteSummary,
        Trace as Trace,
        TraceStep as TraceStep,
    )
    from palace_core.graph.records import (
        Caller as Caller,
        Definition as Definition,
        ImpactReport as ImpactReport,
        SymbolReport as SymbolReport,
        TestToRun as TestToRun,
        UnlinkedLine as UnlinkedLine,
        Use as Use,
    )
    from palace_core.index.catalog import FileInfo as FileInfo
    from palace_core.index.inspection import Status as Status
    from palace_core.index.records import IndexState as IndexState, SourceFile as SourceFile, Symbol as Symbol
    from palace_core.index.reports import (
        Change as Change,
        HealedChange as HealedChange,
        ScanProgress as ScanProgress,
        ScanReport as ScanReport,
        Verification as Verification,
    )
    from palace_core.learning import (
        Anchor as Anchor,
        Commit as Commit,
        Learning as Learning,
        Revision as Revision,
    )
    from palace_core.map.records import (
        Landmark as Landmark,
        MappedRoom as MappedRoom,
        Orientation as Orientation,
        RoomMap as RoomMap,
        RoomUse as RoomUse,
    )
    from palace_core.memory.corridors import Corridors as Corridors
    from palace_core.memory.learnings import Learnings as Learnings
    from palace_core.memory.reports import (
        LearningCheck as LearningCheck,
        LearningCounts as LearningCounts,
        LearningImport as LearningImport,
        Link as Link,
    )
    from palace_core.mention import Mention as Mention
    from palace_core.palace import Palace as Palace
    from palace_core.present.agent_text import describe as describe
    from palace_core.reason import (
        Blame as Blame,
        History as History,
        Reason as Reason,
        Reasons as Reasons,
        Recollection as Recollection,
        UndoneFix as UndoneFix,
    )
    from palace_core.review.docs.records import (
        DocCheck as DocCheck,
        DocFix as DocFix,
        DocReference as DocReference,
    )
    from palace_core.review.records import (
        Break as Break,
        Breakage as Breakage,
        ChangedSymbol as ChangedSymbol,
        NamedRange as NamedRange,
        Review as Review,
    )
    from palace_core.search.records import (
        Hit as Hit,
        Place as Place,
        SearchResult as SearchResult,
        Signal as Signal,
    )
    from palace_core.sessions.records import (
        Activity as Activity,
        FileChange as FileChange,
        Session as Session,
    )
    from palace_core.sessions.sessions import Sessions as Sessions
    from palace_core.workspace.records import Playbook as Playbook, Problem as Problem, Room as Room
    from palace_core.workspace.settings import Settings as Settings

_HOMES = {
    "present.agent_text": "describe",
    "context.records": "ChangedFile ContextPack Passage Reference",
    "errors": "ConfigError InputError NotFoundError PalaceError StorageError WorkspaceError",
    "graph.application.records": "RouteHandler RouteReport RouteSummary Trace TraceStep",
    "graph.records": "Caller Definition ImpactReport SymbolReport TestToRun UnlinkedLine Use",
    "map.records": "Landmark MappedRoom Orientation RoomMap RoomUse",
    "index.catalog": "FileInfo",
    "index.inspection": "Status",
    "index.records": "IndexState SourceFile Symbol",
    "index.reports": "Change HealedChange ScanProgress ScanReport Verification",
    "learning": "Anchor Commit Learning Revision",
    "memory.corridors": "Corridors",
    "memory.learnings": "Learnings",
    "memory.reports": "LearningCheck LearningCounts LearningImport Link",
    "mention": "Mention",
    "palace": "Palace",
    "reason": "Blame History Reason Reasons Recollection UndoneFix",
    "review.docs.records": "DocCheck DocFix DocReference",
    "review.records": "Break Breakage ChangedSymbol NamedRange Review",
    "search.records": "Hit Place SearchResult Signal",
    "sessions.records": "Activity FileChange Session",
    "sessions.sessions": "Sessions",
    "workspace.records": "Playbook Problem Room",
    "workspace.settings": "Settings",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:  # a type checker should go on reporting misspelt names
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_HOME_OF[name]}", fromlist=[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
