"""The table of keys in the manual."""

from palace_tui.keys import ACTIONS


def manual_table() -> str:
    """Return the default keys, as the manual gives them."""
    lines = ["| Where | Keys | Action | Id |", "|---|---|---|---|"]
    for before, action in zip((None, *ACTIONS), ACTIONS, strict=False):
        where = "" if before and before.section == action.section else f"**{action.section}**"
        keys = " ".join(f"`{key}`" for key in action.keys)
        lines.append(f"| {where} | {keys} | {action.summary} | `{action.id}` |")
    return "\n".join(lines)
