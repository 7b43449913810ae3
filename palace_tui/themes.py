"""Themes: JSONC files that name the interface's colours, and the styles of code and diffs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from rich.color import Color, ColorParseError, ColorType
from rich.errors import StyleSyntaxError
from rich.style import Style
from textual.app import App
from textual.dom import DOMNode
from textual.theme import Theme as TextualTheme

from palace_core.errors import ConfigError
from palace_core.files import user_folder
from palace_core.jsonc.document import CuratedDocument

DEFAULT = "dark"
_SECTIONS = ("colors", "styles", "code", "diff")
_PLAIN_ROLES = {name: Style.parse(name) for name in ("bold", "italic", "underline")}
_NAMED = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


@dataclass(frozen=True)
class Theme:
    """`roles` holds every entry of the file by its own name; a colour is a style with only a foreground."""

    name: str
    description: str
    dark: bool
    roles: dict[str, Style]
    _styles: dict[tuple[str, str], Style] = field(default_factory=dict, compare=False)

    def style(self, roles: str, background: str = "background") -> Style:
        """Return the style of text in these roles, later ones on top, on the colour of that name."""
        if (roles, background) not in self._styles:
            under = Style(bgcolor=self.roles[background].color)
            layers = (self.roles.get(role) or _PLAIN_ROLES.get(role, Style()) for role in roles.split())
            self._styles[roles, background] = Style.chain(under, self.roles["text"], *layers)
        return self._styles[roles, background]

    @property
    def page_colour(self) -> str:
        """The background, for the margin of a browser's page."""
        colour = self.roles["background"].color
        return colour.get_truecolor(foreground=False).hex if colour and not colour.is_default else "#000000"

    def for_textual(self) -> TextualTheme:
        css = {role: _css(style.color) for role, style in self.roles.items()}
        native = css["background"].startswith("ansi_")
        inverse = "ansi_black" if native else css["background"]
        variables = {
            **{role: css[role] for role in ("border", "muted", "surface")},
            **dict.fromkeys(("scrollbar", "input-selection-background"), css["border"]),
            **dict.fromkeys(("scrollbar-hover", "scrollbar-active"), css["accent"]),
            "input-cursor-background": css["accent"],
            "input-cursor-foreground": inverse,
            "input-cursor-text-style": "none",
            "input-selection-foreground": css["text"],
            "ansi-background": inverse,
            "ansi-foreground": css["text"],
        }
        return TextualTheme(
            f"palace-{self.name}",
            primary=css["accent"],
            secondary=css["room"],
            accent=css["accent"],
            success=css["good"],
            warning=css["warn"],
            error=css["bad"],
            foreground=css["text"],
            background=css["background"],
            surface=css["surface"],
            panel=css["surface"],
            dark=self.dark,
            ansi=native,
            variables=variables,
        )


_in_use: WeakKeyDictionary[App[Any], Theme] = WeakKeyDictionary()


def theme_of(node: DOMNode) -> Theme:
    return _in_use[node.app]


def use_theme(app: App[Any], theme: Theme) -> None:
    _in_use[app], converted = theme, theme.for_textual()
    edited = converted.name == app.theme and converted != app.current_theme
    app.register_theme(converted)
    app.theme = converted.name
    if edited:
        app.mutate_reactive(App.theme)


def load_themes(*, truecolor: bool = True) -> tuple[dict[str, Theme], list[str]]:
    """Return the built-in themes, then the user's; and a line for each file that is broken."""
    themes: dict[str, Theme] = {}
    for path in sorted(_builtin_folder().glob("*.jsonc"), key=lambda path: (path.stem != DEFAULT, path)):
        themes[path.stem] = _read(path, themes, truecolor)
    builtin, problems = dict(themes), []
    for path in sorted((user_folder() / "themes").glob("*.jsonc")):
        try:
            themes[path.stem] = _read(path, builtin, truecolor)
        except ConfigError as error:
            problems.append(f"{error}. That theme is left out.")
    return themes, problems


def _builtin_folder() -> Path:
    installed = Path(__file__).with_name("builtin_themes")
    return installed if installed.is_dir() else Path(__file__).parent.parent / "themes"


def _read(path: Path, bases: dict[str, Theme], truecolor: bool) -> Theme:
    document = CuratedDocument.read(path, f"themes/{path.name}")
    dark = document.flag("dark")
    extends = document.text("extends") or ("light" if dark is False and "light" in bases else DEFAULT)
    if bases and extends not in bases:
        raise document.wrong("extends", f"must be one of {', '.join(bases)}")
    base = bases.get(extends)
    roles = dict(base.roles) if base else {}
    # Left to itself, a terminal of 256 colours turns dark tints into navy and teal.
    for section in _SECTIONS if truecolor else (*_SECTIONS, *(f"fallback.{name}" for name in _SECTIONS)):
        plain = section.endswith("colors")
        for role in document.table(section):
            key = f"{section}.{role}"
            if base and role not in roles:
                raise document.wrong(key, "is not something that a theme sets")
            try:
                value = document.text(key)
                roles[role] = Style(color=Color.parse(value)) if plain else Style.parse(value)
            except (ColorParseError, StyleSyntaxError):
                example = 'a colour, such as "#82aaff"' if plain else 'a style, such as "bold red"'
                raise document.wrong(key, f"must be {example}") from None
    return Theme(
        path.stem, document.text("description"), base.dark if base and dark is None else bool(dark), roles
    )


def _css(color: Color | None) -> str:
    if color is None or color.is_default:
        return "ansi_default"
    if color.type == ColorType.STANDARD and color.number is not None:
        return f"ansi_{'bright_' if color.number > 7 else ''}{_NAMED[color.number % 8]}"
    return color.get_truecolor().hex
