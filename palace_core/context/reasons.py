"""Why the code of a pack's best leads is as it is."""

from collections.abc import Sequence

from palace_core.context.sources import Lead, Sources
from palace_core.reason import Reason
from palace_core.reasons.service import Span
from palace_core.syntax.languages import CODE, language_of

_LEADS = 2
_MOST = 2


def reasons_near(sources: Sources, leads: Sequence[Lead]) -> list[Reason]:
    """Returns the commits that explain the first leads. The pack has their comments and docs anyway."""
    code = [lead for lead in leads if language_of(lead.path) in CODE][:_LEADS]
    spans: list[Span] = [(lead.path, (max(lead.first, 1), lead.last), None) for lead in code]
    found = sources.historian.beside(spans, _MOST, commits_only=True).reasons if spans else ()
    return list(found)
