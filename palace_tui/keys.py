"""The one table of actions. It feeds key presses, the footer, help, the palette and the manual."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import Keys

from palace_core.text import did_you_mean


class Action(NamedTuple):
    """One action and its keys. The function `action_ID` runs it. Users rebind it by id, so ids are fixed.

    `label` is for the footer, and `summary` for everything else.
    """

    id: str
    keys: tuple[str, ...]
    label: str
    summary: str
    section: str


def _section(title: str, *rows: tuple[str, str, str, str]) -> list[Action]:
    return [Action(id, tuple(keys.split()), label, summary, title) for id, keys, label, summary in rows]


ACTIONS = (
    *_section(
        "Everywhere",
        ("search", "1", "search", "Go to Search"),
        ("rooms", "2", "rooms", "Go to Rooms"),
        ("verify", "3", "verify", "Go to Verify"),
        ("history", "4", "memory", "Go to Memory"),
        ("changes", "5", "changes", "Go to Changes"),
        ("routes", "6", "routes", "Go to Routes"),
        ("review", "R", "in doubt", "Go through the learnings in doubt"),
        ("find", "/", "search", "Type a query"),
        ("back", "escape", "back", "Leave the search box, or go back"),
        ("jump", "p ctrl+l", "go to", "Go to any file or symbol"),
        ("backward", "< alt+left", "back", "Go back to where you were"),
        ("forward", "> alt+right", "forward", "Go forward again"),
        ("session", "b", "session", "Begin a session with a goal, or end it"),
        ("blame", "B", "blame", "Show or hide which commit wrote each line"),
        ("wrap", "W", "wrap", "Wrap long lines of code, or cut them"),
        ("zoom", "z", "zoom", "Zoom the pane in or out"),
        ("theme", "t", "theme", "Choose a theme"),
        ("palette", "ctrl+p :", "commands", "Open the command palette"),
        ("help", "? f1", "help", "Show the keys"),
        ("suspend_process", "ctrl+z", "suspend", "Suspend, and go back to the shell"),
        ("quit", "q ctrl+q ctrl+c", "quit", "Quit"),
    ),
    *_section(
        "Moving",
        ("down", "down j", "move", "Move down"),
        ("up", "up k", "move", "Move up"),
        ("page_down", "pagedown ctrl+d", "page", "Move down a page"),
        ("page_up", "pageup ctrl+u", "page", "Move up a page"),
        ("top", "g home", "top", "Go to the top"),
        ("bottom", "G end", "bottom", "Go to the bottom"),
        ("left", "left", "fold", "Fold, or pick the previous name in the line"),
        ("right", "right", "unfold", "Unfold, or pick the next name in the line"),
        ("fold", "space", "fold", "Fold or unfold"),
        ("open", "enter", "open", "Open what is selected"),
        ("next_pane", "tab", "panes", "Go to the next pane"),
        ("previous_pane", "shift+tab", "panes", "Go to the previous pane"),
        ("scroll_down", "J shift+down", "scroll", "Scroll the preview down"),
        ("scroll_up", "K shift+up", "scroll", "Scroll the preview up"),
    ),
    *_section(
        "Through code",
        ("trace", "T f4", "trace", "Trace it, from the screen to the table"),
        ("definition", "o f12", "definition", "Go to the definition of the underlined name"),
        ("calls", "C", "callers", "Show callers, callees and tests"),
        ("commits", "L", "history", "Show the commits that changed this symbol"),
        ("next_match", ".", "next match", "Go to the next match, or use of the picked name, in the file"),
        ("previous_match", ",", "previous match", "Go to the previous one"),
    ),
    *_section(
        "On code",
        ("edit", "e ctrl+o", "edit", "Open your editor at this line"),
        ("copy", "y ctrl+y", "copy", "Copy path:line, or a learning's text"),
        ("note", "n ctrl+n f7", "note", "Note a learning on this code, or keep a reason as one"),
        ("uses", "U", "uses", "List the uses of this symbol"),
        ("room", "r", "room", "Show this file in its room"),
        ("fix_doc", "X", "fix", "Rewrite this document's references to what has moved"),
    ),
    *_section(
        "On a learning",
        ("confirm", "c", "confirm", "Confirm that it still holds"),
        ("confirm_minor", "M", "confirm minor", "Confirm every minor drift"),
        ("reword", "w", "reword", "Edit its text, kind or confidence"),
        ("anchor", "a", "re-anchor", "Re-anchor it to other code"),
        ("retire", "x", "retire", "Retire it, or restore it"),
        ("undo", "u", "undo", "Undo the last change to a learning"),
        ("share", "S", "share", "Share it, as a file to commit"),
        ("promote", "P", "promote", "Promote it to your personal store"),
    ),
    *_section(
        "Search",
        ("exact", "ctrl+t = f3", "exact", "Switch between words and exact text"),
        ("regex", "ctrl+s *", "regex", "Switch between words and a regular expression"),
        ("report", "E f2", "long query", "Write or paste a query of many lines"),
        ("flat", "v f6", "by room", "List the hits by rank, or by room"),
        ("scope", "f ctrl+f", "in room", "Choose the room to search"),
        ("why", "i", "score", "Show or hide what a hit's score is made of"),
        ("earlier", "ctrl+r", "earlier", "Pick an earlier query"),
        ("pack", "Y ctrl+g", "pack", "Read and copy a context pack for the query"),
    ),
    *_section(
        "Rooms",
        ("search_room", "s", "search here", "Search in this room"),
        ("create_room", "N", "new room", "Create a room"),
        ("add_entry", "+", "add entry", "Add an entry point"),
        ("remove_entry", "-", "remove entry", "Remove this entry point"),
        ("manifest", "m", "manifest", "Edit the room's manifest"),
    ),
    *_section(
        "Verify",
        ("heal", "h", "scan", "Scan the stale files"),
        ("check", "f", "check", "Check fast, by sizes and times"),
        ("check_strictly", "F", "strict", "Check strictly, hashing every file"),
        ("auto_sync", "A", "auto-sync", "Turn auto-sync on or off"),
        ("dismiss", "d", "dismiss", "Take this off the list of scanned changes"),
        ("dismiss_all", "D", "dismiss all", "Clear that list"),
    ),
    *_section(
        "Memory",
        ("next_tab", "]", "next tab", "Go to the next tab"),
        ("previous_tab", "[", "previous tab", "Go to the previous tab"),
        ("filter", "f", "filter", "Filter by kind, verdict, room, author or origin"),
    ),
    *_section(
        "Changes",
        ("range", "f", "range", "Choose a branch, a commit or a range to review"),
        ("pack_changes", "Y", "pack", "Read and copy a context pack for the changes"),
    ),
    *_section("Routes", ("filter_routes", "f", "filter", "Filter the routes")),
    *_section(
        "Trace",
        ("trace_to", "f", "only the way to…", "Show only the shortest way to a table or a symbol"),
        ("export", "Y", "copy or save", "Copy the trace as Markdown or Mermaid, or save it as a playbook"),
    ),
)
TABS = {
    "Search": "search",
    "Rooms": "rooms",
    "Verify": "verify",
    "Memory": "history",
    "Changes": "changes",
    "Routes": "routes",
}
"""The views in the header, each with the id of the action that shows it."""
VIEW_SECTIONS = (*TABS, "Trace")  # the other sections apply in every view

# A browser has no editor or shell to go to, and keeps some keys for itself.
_TERMINAL_ACTIONS = ("edit", "manifest", "suspend_process")
_BROWSER_KEYS = ("ctrl+c", "ctrl+n", "ctrl+q", "ctrl+t", "ctrl+v", "ctrl+w")

_EDITING = re.compile(r".|space|(ctrl\+|shift\+)*(left|right|home|end|backspace|delete)|ctrl\+[adekuvwx]")
_SPELLINGS = {"esc": "escape", "comma": ",", "return": "enter"}
_SHOWN = {
    "escape": "esc",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "pgup",
    "pagedown": "pgdn",
}


class Keymap:
    """The actions with the user's own keys applied. Invalid keys are ignored, and listed in `problems`."""

    def __init__(self, own: Iterable[tuple[str, str]] = (), *, browser: bool = False) -> None:
        self.actions = {action.id: action for action in ACTIONS}
        self.problems: list[str] = []
        for id, written in own:
            keys = tuple(_SPELLINGS.get(key, key) for key in written.replace(",", " ").split())
            if id not in self.actions:
                hint = did_you_mean(id, self.actions)
                self.problems.append(f"settings.jsonc: keys: there is no action {id!r}.{hint}")
            elif wrong := [key for key in keys if not _is_key(key)]:
                self.problems.append(
                    f"settings.jsonc: keys: {wrong[0]!r} is not a key such as x, f4 or ctrl+e."
                )
            else:
                self._rebind(self.actions[id], keys)
        self.unavailable = _TERMINAL_ACTIONS if browser else ()
        for action in list(self) if browser else ():
            keys = tuple(key for key in action.keys if key not in _BROWSER_KEYS)
            self.actions[action.id] = action._replace(keys=() if action.id in self.unavailable else keys)

    def __iter__(self) -> Iterator[Action]:
        return iter(self.actions.values())

    def changes(self) -> dict[str, str]:
        """Return the keys that are not the default ones, as Textual's `set_keymap` takes them."""
        return {action.id: _key_list(action) for action in self if action not in ACTIONS}

    def key(self, id: str, *, typing: bool = False) -> str:
        """Return an action's first usable key as it is shown, or nothing if it has none."""
        keys = (key for key in self.actions[id].keys if not (typing and edits_text(key)))
        return shown(next(keys, ""))

    def _rebind(self, action: Action, keys: tuple[str, ...]) -> None:
        for other in list(self):
            if applies(other, action.section) or applies(action, other.section):
                self.actions[other.id] = other._replace(keys=tuple(k for k in other.keys if k not in keys))
        self.actions[action.id] = action._replace(keys=keys)


def bindings(*wanted: str, call: str = "{}") -> list[BindingType]:
    """Return the bindings of these sections and ids.

    They have priority, so Textual runs them as their keys arrive, and not once those have bubbled up.
    `call` makes the text of a binding's action from an id.
    """
    return [
        Binding(_key_list(action), call.format(action.id), action.label, id=action.id, priority=True)
        for action in ACTIONS
        if action.id in wanted or action.section in wanted
    ]


def edits_text(key: str) -> bool:
    """Whether a key belongs to the text box that has the focus, whatever else it is bound to."""
    return bool(_EDITING.fullmatch(key))


def applies(action: Action, section: str) -> bool:
    return action.section == section or action.section not in VIEW_SECTIONS


def shown(key: str) -> str:
    *modifiers, last = key.split("+") if len(key) > 1 else [key]
    last = last.upper() if re.fullmatch(r"f\d+", last) else _SHOWN.get(last, last)
    return "".join("^" if modifier == "ctrl" else f"{modifier}+" for modifier in modifiers) + last


def _key_list(action: Action) -> str:
    return ",".join("comma" if key == "," else key for key in action.keys) or "unbound"


def _is_key(key: str) -> bool:
    last = re.sub(r"^((ctrl|shift|alt|super)\+)+", "", key)
    return len(last) == 1 or last in {known.value for known in Keys}
