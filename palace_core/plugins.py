"""Finding the modules that the folders of `frameworks/` provide."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

_FRAMEWORKS = os.path.join(os.path.dirname(__file__), "frameworks")


@cache
def framework_modules(name: str) -> tuple[ModuleType, ...]:
    """Import the module called `name` from each framework that has one, in the order of their folders."""
    return tuple(
        import_module(f"palace_core.frameworks.{folder}.{name}")
        for folder in sorted(os.listdir(_FRAMEWORKS))
        if os.path.isfile(os.path.join(_FRAMEWORKS, folder, f"{name}.py"))
    )
