"""Writing a trace down as a playbook."""

from collections.abc import Sequence

from palace_core.errors import InputError
from palace_core.graph.application.records import Trace
from palace_core.present.trace_export import playbook_steps, trace_title
from palace_core.services import Services
from palace_core.workspace.records import Playbook
from palace_core.workspace.scaffold import write_playbook


def save_trace(services: Services, name: str, traces: Sequence[Trace]) -> Playbook:
    workspace, paths = services.workspace, [step.path for trace in traces for step in trace.steps]
    if not paths:
        raise InputError("The trace has no steps, so there is nothing to save.")
    if any(playbook.name == name for playbook in workspace.playbooks().items):
        raise InputError(f"There is a playbook named {name!r} already. Choose another name.")
    rooms = services.read_catalog(
        False, lambda catalog: list(dict.fromkeys(map(catalog.plan.room_of, paths)))
    )
    write_playbook(workspace.root, name, trace_title(traces[0]), rooms, playbook_steps(traces))
    return workspace.playbook(name)
