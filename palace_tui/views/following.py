"""The actions that lead from any code to other code: definitions, callers and commits."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from palace_core import Palace, Use
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location
from palace_core.text import shorten, split_lines
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.messages import ShowCode
from palace_tui.styling.highlighting import Listing
from palace_tui.styling.names import NameInCode, occurrences
from palace_tui.styling.phrases import GAP, named, place
from palace_tui.views.base import BaseView
from palace_tui.widgets.page import Page
from palace_tui.workers import in_thread, latest


class FollowingView(BaseView):
    BINDINGS = bindings("Through code")

    def selected_code(self) -> Location:
        if location := self.location:
            return location
        raise InputError("Select a file or a line of code first.")

    def code_hints(self) -> tuple[str, ...]:
        """Return the footer's actions for code. They name what they would act on."""
        code = self.preview.code
        if self.last_focus is not code:
            return "calls", "commits", "definition", "edit", "copy", "note", "uses"
        follow = (f"definition:go to {shorten(code.target.text, 24)}",) if code.target else ()
        calls = ("calls:its callers", "next_match:its next use") if code.picked else ("calls",)
        return *follow, "right:pick a name", *calls, "commits", "back", "edit", "copy", "note", "wrap", "zoom"

    def action_definition(self) -> None:
        if self.preview.pane is self.preview.code and (name := self.preview.code.target):
            self._follow(name, "code")
        elif self.preview.pane is self.preview.page and (names := self.preview.page.names):
            choices = [Choice(name, [name.text], [(str(name.line), "faint")]) for name in names]
            self.app.push_screen(
                Picker("Go to the definition of", choices, lambda chosen: self._follow(chosen, "code"))
            )
        else:
            raise InputError("There is no name here. Move to a line of code first.")

    def action_calls(self) -> None:
        self._inspect("calls")

    def action_commits(self) -> None:
        self._inspect("commits")

    def match_lines(self) -> Collection[int]:
        """Return the lines of the previewed file that the selected row stands for."""
        return ()

    def action_next_match(self, step: int = 1) -> None:
        code = self.preview.code
        listing, name = code.listing, code.picked
        if listing and name:
            places = [(spelling.line, spelling.start) for spelling in occurrences(name, listing.lines)]
        else:
            places = [(line, -1) for line in sorted(self.match_lines())]
        if not (places and code.display):
            raise InputError("Select a hit or a caller, or pick a name in the code, first.")
        here = code.line, name.start if name else -1
        onward = [place for place in places if (place > here if step > 0 else place < here)]
        code.go(*(onward or places)[::step][0])

    def action_previous_match(self) -> None:
        self.action_next_match(-1)

    def on_page_name_clicked(self, message: Page.NameClicked) -> None:
        self._follow(message.name, "code")

    def _inspect(self, aspect: str) -> None:
        """Show the calls or commits of the picked name, or else of the symbol that the cursor is in."""
        if self.last_focus is self.preview.code and (name := self.preview.code.picked):
            self._follow(name, aspect)
        else:
            self.post_message(ShowCode(self.selected_code(), aspect))

    @latest
    async def _follow(self, name: NameInCode, aspect: str) -> None:
        with self.services.monitor.doing(f"Looking for {shorten(name.text, 24)}"):
            locations, certain = await in_thread(_definitions, self.palace, name)
        if not self.is_in_front:
            return
        if not locations:
            raise InputError(f"No definition of {name.text} was found. It may be local, or from a library.")

        def go(location: Location) -> None:
            self.post_message(ShowCode(location, aspect))

        if certain and len(locations) == 1:
            go(locations[0])
        else:
            title = f"Definitions of {name.text}" if certain else f"Likely definitions of {name.text}"
            self.app.push_screen(_picker(title, locations, go))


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
            return _declarations(palace, uses), any(use.certainty == "resolved" for use in uses)
    with suppress(NotFoundError):
        symbols = [definition.symbol for definition in palace.symbol(name.text, refresh=False).definitions]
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
