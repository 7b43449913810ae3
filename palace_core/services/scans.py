"""Running `palace scan`: updating the index, linking the graph if asked, and making the report."""

from palace_core.index.reports import ScanReport
from palace_core.index.service import Progress
from palace_core.services import Services


def scan(services: Services, progress: Progress | None, *, full: bool, graph: bool) -> ScanReport:
    counts = services.index.scan(full=full, retry=True, progress=progress)
    (files, skipped, _), digest, unparsed = services.read(
        False, lambda reader: (reader.counts(), reader.content_hash(), tuple(reader.unparsed()))
    )
    guessed = services.read(False, lambda reader: tuple(reader.guessed_encodings()))
    if graph:
        from palace_core.graph.service import link_everything

        unparsed = tuple(sorted({*unparsed, *link_everything(services.index, progress, anew=full)}))
    changes = counts["added"], counts["modified"], counts["deleted"]
    return ScanReport(files, *changes, skipped, digest, unparsed, guessed)
