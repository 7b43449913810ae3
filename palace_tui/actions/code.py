"""The actions on code: going from it to other code, and taking it to the editor or the clipboard."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from palace_core import DocReference, Learning, Palace, Reason, Revision, Use
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location
from palace_core.text import plural, shorten, split_lines
from palace_tui.desktop.clipboard import copy
from palace_tui.desktop.editor import open_editor
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.messages import Visit
from palace_tui.notices import tell
from palace_tui.styling.highlighting import Listing
from palace_tui.styling.names import NameInCode, occurrences
from palace_tui.styling.phrases import GAP, named, place
from palace_tui.subjects import Reading, RoomPlace, TraceRequest, subject_of
from palace_tui.views.base import View
from palace_tui.workers import change, in_thread, latest

SubjectFor = Callable[[Location], object]
"""Makes the subject to visit for some code."""


def action_edit(view: View) -> None:
    try:
        open_editor(view.app, view.palace.root, view.selected_code())
    finally:
        view.services.monitor.reload()


def action_copy(view: View) -> None:
    item = view.item
    if isinstance(item, Learning | Reason):
        copy(view, item.content if isinstance(item, Learning) else item.text)
    elif isinstance(item, Revision):
        copy(view, item.commit.id)
    else:
        location = view.selected_code()
        copy(view, str(view.preview.selected_lines or Location.at(location.path, location.line)))


@latest
async def action_room(view: View) -> None:
    location = view.selected_code()
    rooms = await in_thread(lambda: view.palace.rooms_of([view.palace.file(location.path).path]))
    view.post_message(Visit(RoomPlace(rooms[location.path], location)))


@change
async def action_fix_doc(view: View) -> None:
    reference = view.item
    if not isinstance(reference, DocReference):
        raise InputError("Select a broken reference first. Verify and Changes list them.")
    if not reference.replacement:
        raise InputError(f"It is not clear what took the place of {reference.text}. Edit the document.")
    with view.services.monitor.doing("Rewriting"):
        fix = await in_thread(view.palace.fix_docs, reference.path)
    tell(view, f"Rewrote {plural(len(fix.fixed), 'reference')} in {reference.path}.")
    view.services.monitor.heal()


def action_definition(view: View) -> None:
    if view.preview.pane is view.preview.code and (name := view.preview.code.target):
        follow(view, name)
    elif view.preview.pane is view.preview.page and (names := view.preview.page.names):
        choices = [Choice(name, [name.text], [(str(name.line), "faint")]) for name in names]
        view.app.push_screen(Picker("Go to the definition of", choices, lambda chosen: follow(view, chosen)))
    else:
        raise InputError("There is no name here. Move to a line of code first.")


def action_trace(view: View) -> None:
    _inspect(view, lambda location: TraceRequest(subject_of(location)))


def action_calls(view: View) -> None:
    _inspect(view, lambda location: Reading(location, "calls"))


def action_uses(view: View) -> None:
    _inspect(view, lambda location: Reading(location, "uses"))


def action_commits(view: View) -> None:
    """List the history. If the margin shows the commit of the cursor's line, that one is selected."""
    commit = view.preview.code.commit if view.last_focus is view.preview.code else None
    _inspect(view, lambda location: Reading(location, "history"), commit.id if commit else None)


def action_next_match(view: View, step: int = 1) -> None:
    code = view.preview.code
    listing, name = code.listing, code.picked
    if listing and name:
        places = [(spelling.line, spelling.start) for spelling in occurrences(name, listing.lines)]
    else:
        places = [(line, -1) for line in sorted(view.match_lines())]
    if not (places and code.display):
        raise InputError("Select a hit or a caller, or pick a name in the code, first.")
    here = code.line, name.start if name else -1
    onward = [place for place in places if (place > here if step > 0 else place < here)]
    code.go(*(onward or places)[::step][0])


def action_previous_match(view: View) -> None:
    action_next_match(view, -1)


def _inspect(view: View, subject_for: SubjectFor, row: str | None = None) -> None:
    """Open a view for the picked name, or else for the symbol that the cursor is in."""
    if view.last_focus is view.preview.code and (name := view.preview.code.picked):
        follow(view, name, subject_for)
    else:
        view.post_message(Visit(subject_for(view.selected_code()), row))


@latest
async def follow(view: View, name: NameInCode, subject_for: SubjectFor = Reading) -> None:
    """Go to a name's definition. If there are several, or it is a guess, show a picker first."""
    with view.services.monitor.doing(f"Looking for {shorten(name.text, 24)}"):
        locations, certain = await in_thread(_definitions, view.palace, name)
    if not view.is_in_front:
        return
    if not locations:
        raise InputError(f"No definition of {name.text} was found. It may be local, or from a library.")

    def go(location: Location) -> None:
        view.post_message(Visit(subject_for(location)))

    if certain and len(locations) == 1:
        go(locations[0])
    else:
        title = f"Definitions of {name.text}" if certain else f"Likely definitions of {name.text}"
        view.app.push_screen(_picker(title, locations, go))


def _definitions(palace: Palace, name: NameInCode) -> tuple[list[Location], bool]:
    """Return where a name is defined, and whether that is resolved rather than a guess."""
    with suppress(NotFoundError):
        # A name in a diff may have moved since, so the nearest line that holds it stands in.
        today = occurrences(name, split_lines(palace.file(name.path).text))
        near = min(
            today,
            key=lambda spelling: (abs(spelling.line - name.line), abs(spelling.start - name.start)),
            default=None,
        )
        if near and (uses := palace.definitions_at(near.path, near.line, near.start + 1, refresh=False)):
            return _declarations(palace, uses), all(use.certainty == "resolved" for use in uses)
    with suppress(NotFoundError):
        symbols = [
            definition.symbol
            for definition in palace.symbol(name.text, refresh=False, reasons=False).definitions
        ]
        return [
            Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified) for symbol in symbols
        ], False
    return [], False


def _declarations(palace: Palace, uses: Sequence[Use]) -> list[Location]:
    """Return where to go for these declarations. A local variable's first assignment stands for it."""
    first = min(uses, key=lambda use: use.line)
    listing = Listing(palace.file(first.path))
    if any(symbol.qualified == first.symbol for symbol in listing.file.symbols):
        return [Location.at(use.path, use.line, symbol=use.symbol) for use in uses]
    around = listing.symbol_at(first.line)
    return [Location.at(first.path, first.line, symbol=around.qualified if around else None)]


def _picker(title: str, locations: list[Location], chosen: Callable[[Location], object]) -> Picker:
    choices = [Choice(at, [*named(at.symbol or ""), GAP, *place(at.path, at.line)]) for at in locations]
    return Picker(title, choices, chosen)
