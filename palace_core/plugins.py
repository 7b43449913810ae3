"""Finding the modules that the folders of `languages/` and `frameworks/` provide."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

LANGUAGES_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
_FRAMEWORKS = os.path.join(os.path.dirname(__file__), "frameworks")


@cache
def framework_modules(name: str) -> tuple[ModuleType, ...]:
    """Import the module called `name` from each framework that has one, in the order of their folders."""
    return tuple(
        import_module(f"palace_core.frameworks.{folder}.{name}")
        for folder in sorted(os.listdir(_FRAMEWORKS))
        if os.path.isfile(os.path.join(_FRAMEWORKS, folder, f"{name}.py"))
    )


@cache
def language_module(folder: str, name: str) -> ModuleType | None:
    """Import the module called `name` from a folder of `languages/`, if it has one."""
    if not os.path.isfile(os.path.join(LANGUAGES_FOLDER, folder, f"{name}.py")):
        return None
    return import_module(f"palace_core.languages.{folder}.{name}")
