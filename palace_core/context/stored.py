"""`outputs/context-pack.json`, in the original tool's format, whose schema allows no keys of ours."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from palace_core import clock, jsonc
from palace_core.context import markdown
from palace_core.context.packs import OF_DIFF, OF_PLAYBOOK, TOUR, make_pack
from palace_core.context.records import ContextPack, Passage, Reference
from palace_core.context.sources import Sources
from palace_core.errors import ConfigError
from palace_core.files import generated, write_atomic
from palace_core.present.agent_text import learning_line
from palace_core.record import replace
from palace_core.secrets import mask
from palace_core.text import storable
from palace_core.version import __version__
from palace_core.workspace.records import Playbook

_NAME = ("outputs", "context-pack.json")
_PLAN = ("pending", "in_progress", "done")
_VERIFICATION = ("unknown", "pass", "fail")


def collect(
    sources: Sources, goal: str | None, diff: str | None, playbook: Playbook | None, budget: int
) -> ContextPack:
    pack = make_pack(sources, _last_goal(sources) if goal is None else goal, diff, playbook, budget)
    path = generated(sources.workspace.root, *_NAME)
    # Read again, since somebody may have ticked off a step while the index was refreshed.
    document = _document(sources, pack, _previous(sources))
    write_atomic(path, storable(json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode())
    return replace(pack, file=str(path))


def _previous(sources: Sources) -> dict[str, Any]:
    """Return the last saved pack's JSON, or {}. A broken file is renamed, since it may hold a plan."""
    path = generated(sources.workspace.root, *_NAME, create=False)
    try:
        return jsonc.read(path, path.name)
    except ConfigError:
        with contextlib.suppress(OSError):  # most often there is none
            path.replace(path.with_suffix(".broken.json"))
        return {}


def _last_goal(sources: Sources) -> str | None:
    """Return the last pack's goal, or None if it only had a generated title."""
    previous = _previous(sources)
    goal, scope = previous.get("goal"), previous.get("scope")
    diff = scope.get("diffRange") if isinstance(scope, dict) else None
    playbooks = (OF_PLAYBOOK + playbook.name for playbook in sources.workspace.playbooks().items)
    return goal if isinstance(goal, str) and goal not in (TOUR, f"{OF_DIFF}{diff}", *playbooks) else None


def _document(sources: Sources, pack: ContextPack, previous: dict[str, Any]) -> dict[str, Any]:
    digest, (files, _, _), scanned_at = sources.read(
        lambda reader: (reader.content_hash(), reader.counts(), reader.meta.get("scanned_at"))
    )
    code: list[Passage | Reference] = [*pack.passages, *pack.signatures, *pack.tests]
    paths = [*(each.path for each in code), *(file.path for file in pack.changed if file.status != "deleted")]
    steps, checks = (pack.playbook.steps, pack.playbook.checks) if pack.playbook else ((), ())
    scope = {"mode": "full", "source": "full-scan", "fileCount": files}
    if pack.diff:
        scope = {"mode": "diff", "source": "git-diff", "fileCount": len(pack.changed), "diffRange": pack.diff}
    return {
        "schemaVersion": "1.0.0",
        "kind": "palace/context-pack",
        "goal": mask(pack.goal),
        "roomsVisited": pack.rooms,
        "filesReferenced": list(dict.fromkeys(paths)),
        "symbolsReferenced": list(dict.fromkeys(each.symbol for each in code if each.symbol)),
        "findings": list(_findings(pack)),
        "plan": _entries(previous.get("plan"), "step", _PLAN) or _entries(list(steps), "step", _PLAN),
        "verification": _entries(previous.get("verification"), "name", _VERIFICATION, "detail")
        or _entries(
            [{"name": name, "detail": wanted} for name, wanted in checks], "name", _VERIFICATION, "detail"
        ),
        "scope": scope,
        "scanHash": digest.removeprefix("sha256:"),
        "scanTime": clock.iso(scanned_at or clock.now()),
        "provenance": {
            "createdBy": "palace collect",
            "createdAt": clock.timestamp(),
            "generator": "mind-palace",
            "generatorVersion": __version__,
        },
    }


def _findings(pack: ContextPack) -> Iterator[dict[str, str]]:
    """Yield the findings for a pack's JSON file. Only a passage's detail starts with `lines A-B`.

    A finding that names a file needs a detail, or the original tool's reader rejects the whole pack.
    """
    for passage in pack.passages:
        yield {
            "summary": f"{passage.path}{markdown.passage_title(passage)}",
            "severity": "info",
            "file": passage.path,
            "detail": f"lines {passage.line_start}-{passage.line_end}\n{passage.text}",
        }
    for title, references in (("Also relevant", pack.signatures), ("Related test", pack.tests)):
        for reference in references:
            summary = f"{title}: {markdown.reference_line(reference).removeprefix('- ')}"
            detail = reference.signature or reference.symbol or reference.path
            yield {"summary": summary, "severity": "info", "file": reference.path, "detail": f"`{detail}`"}
    for learning in pack.learnings:
        doubtful = learning.verdict in ("drifted", "unknown")
        yield {
            "summary": learning_line(learning).removeprefix("- "),
            "severity": "warn" if doubtful else "info",
        }
    for guardrail in pack.guardrails:
        yield {"summary": guardrail.removeprefix("- "), "severity": "warn"}
    if pack.playbook:
        title, *lines = markdown.playbook_lines(pack.playbook)
        shown = [line for line in lines if line in pack.markdown]
        yield {"summary": f"Playbook {title}", "severity": "info", "detail": "\n".join(shown)}
    if not pack.index.complete:
        yield {"summary": "The index was not complete, so code may be missing.", "severity": "warn"}


def _entries(written: object, key: str, statuses: tuple[str, ...], *optional: str) -> list[dict[str, str]]:
    """Normalise a hand-written list into valid entries. An unknown status becomes the first of `statuses`."""
    entries = []
    for item in written if isinstance(written, list) else ():
        fields = item if isinstance(item, dict) else {key: item}
        if isinstance(fields.get(key), str) and fields[key]:
            status = fields["status"] if fields.get("status") in statuses else statuses[0]
            extra = {name: fields[name] for name in optional if isinstance(fields.get(name), str)}
            entries.append({key: fields[key], "status": status, **extra})
    return entries
