"""Rules for SvelteKit's endpoints, pages, load functions and form actions."""

import posixpath

from palace_core.frameworks.node.modules import exported_handler, exported_methods, match_in_package
from palace_core.syntax.application.facts import ANY_METHOD, Position, Route, Router, Target
from palace_core.syntax.application.patterns import brackets
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target

_FILE = r"\+(?P<kind>server|page|layout)(?:@[^/.]*)?(?P<on_server>\.server)?\.(?:svelte|[jt]s)"


@rule(paths=f"/{_FILE}$")
def routes(file: Source) -> None:
    place = match_in_package(file, "@sveltejs/kit", rf"src/routes(?P<path>/.*|)/{_FILE}")
    if place is None:
        return
    site, pattern = Target.shared(f"sveltekit:{place['root']}"), brackets(place["path"])
    file.add(Router(site, is_application=True, is_by_path=True))
    folder, load = posixpath.dirname(file.path), f"load:{posixpath.dirname(file.path)}/+{place['kind']}"
    if file.language == "svelte":
        file.consumes(load, Position(1), via="call")
        if place["kind"] == "page":
            file.add(Route("GET", pattern, (Target.whole_file(),), site, 1, 1, is_page=True))
        return
    for name, at in exported_methods(file, "fallback", "load", "actions"):
        handlers = exported_handler(file, name)
        if name == "load":
            file.provides(load, at, *handlers)
            if place["kind"] == "page":  # it may only redirect, and have no component beside it
                page = Target.file(f"{folder}/+page.svelte")
                file.add(Route("GET", pattern, (page, *handlers), site, *at, is_page=True, priority=-1))
        elif name == "actions":
            file.add(Route("POST", pattern, handlers, site, *at, is_page=True))
            _provide_actions(file, folder)
        elif place["kind"] == "server":
            file.add(Route(ANY_METHOD if name == "fallback" else name, pattern, handlers, site, *at))


def _provide_actions(file: Source, folder: str) -> None:
    for actions in file.code.named("actions", "assignment"):
        for action in actions.value.parts if actions.value else ():
            function = action.value if action.form == "pair" and action.value else action
            target = definition_target(function) if function.form == "function" else Target.written(function)
            file.provides(f"action:{folder}?/{action.name}", action, target)


@rule(languages="svelte", paths=r"/routes/", words=("<form", "formaction"))
def forms(file: Source) -> None:
    """Link each form to the action of its page that it names, as `?/save`, or else to the default action."""
    for tag in file.tags:
        is_posted = tag.name == "form" and tag.value("method").lower() == "post"
        action = tag.value("formaction") or tag.value("action", "?/default" if is_posted else "")
        if action.startswith("?/"):
            file.consumes(f"action:{posixpath.dirname(file.path)}{action.split('&')[0]}", tag, via="request")
