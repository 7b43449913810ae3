"""Traces as text to keep: Markdown, a Mermaid chart, and the steps of a playbook.

Each takes several traces from one start, so that the way to it and the way on from it can be shown together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from palace_core.location import symbol_name
from palace_core.present.application import step_row, trace_report
from palace_core.present.parts import code_span

if TYPE_CHECKING:
    from palace_core.graph.application.records import Trace, TraceStep


def trace_title(trace: Trace, quoted: Callable[[str], str] = str) -> str:
    end = f" to {quoted(symbol_name(trace.to))}" if trace.to else ""
    return f"Trace of {quoted(symbol_name(trace.location))}{end}"


def traces_as_markdown(traces: Sequence[Trace]) -> str:
    """Return a nested list for each trace. Text from the repository is in code spans, so it is no markup."""
    lines = [f"## {trace_title(traces[0], code_span)}"]
    for trace in traces:
        [section] = trace_report(trace).sections
        items = [f"{'  ' * step.depth}- {_step_text(step, code_span)}" for step in trace.steps]
        lines += ["", f"### {section.title}", "", *(items or [section.empty])]
        lines += ["", *trace.cut] if trace.cut else []
    return "\n".join(lines)


def traces_as_mermaid(traces: Sequence[Trace]) -> str:
    """Return a flow chart. A likely link is dotted, and every arrow points the way that the code runs."""
    lines, numbers = ["flowchart TD"], dict[str, int]()
    for trace in traces:
        open_steps: list[int] = []
        for step in trace.steps:
            label = f"{_mermaid_text(step.symbol)}<br/>{_mermaid_text(f'{step.path}:{step.line}')}"
            number = numbers.setdefault(label, len(numbers))
            lines.append(
                f'    s{number}[("{label}")]' if step.kind == "table" else f'    s{number}["{label}"]'
            )
            del open_steps[step.depth :]
            if open_steps:
                source, target = (number, open_steps[-1]) if trace.is_upward else (open_steps[-1], number)
                arrow = "-.->" if step.certainty == "likely" else "-->"
                lines.append(
                    f"    s{source} {arrow}{'' if step.via == 'call' else f'|{step.via}|'} s{target}"
                )
            open_steps.append(number)
    return "\n".join(dict.fromkeys(lines))


def playbook_steps(traces: Sequence[Trace]) -> list[str]:
    """Return the traces' steps as lines for a playbook, each naming the step that it is linked to."""
    lines = []
    for trace in traces:
        open_steps: list[TraceStep] = []
        for step in trace.steps:
            del open_steps[step.depth :]
            link = "which leads to" if trace.is_upward else "reached from"
            neighbour = f", {link} {open_steps[-1].symbol}" if open_steps else ""
            lines.append(f"Read {_step_text(step, str)}{neighbour}")
            open_steps.append(step)
    return list(dict.fromkeys(lines))


def _step_text(step: TraceStep, quoted: Callable[[str], str]) -> str:
    return " ".join(span.text if span.role == "words" else quoted(span.text) for span in step_row(step).spans)


def _mermaid_text(text: str) -> str:
    return "".join(
        letter if letter.isalnum() or letter in " ./:_-" else f"#{ord(letter)};" for letter in text
    )
