"""What the repository's docs say about a pack's best leads."""

from collections.abc import Sequence

from palace_core.context.sources import Lead, Sources
from palace_core.index.reader import Reader
from palace_core.mention import Mention
from palace_core.review.docs.documents import KINDS
from palace_core.review.docs.mentions import mentions
from palace_core.syntax.languages import CODE, language_of

_LEADS = 3
_MOST = 3


def mentions_near(sources: Sources, leads: Sequence[Lead]) -> list[Mention]:
    """The lines that name a lead's symbol, and those of instructions and decisions that name its file."""

    def find(reader: Reader) -> list[Mention]:
        found = []
        for path, line, *_ in [lead for lead in leads if language_of(lead.path) in CODE][:_LEADS]:
            around = [
                symbol for symbol in reader.symbols(path) if symbol.line_start <= line <= symbol.line_end
            ]
            found += mentions(reader, path, around[-1].qualified, 2) if around else []
            found += mentions(reader, path, None, 2, guides_only=True)
        once = {(mention.path, mention.line): mention for mention in found}
        return sorted(once.values(), key=lambda mention: KINDS.index(mention.kind))[:_MOST]

    return sources.read(find)
