"""Small questions about the paths of files, which import rules and guesses both ask."""

import re
from typing import TYPE_CHECKING

from palace_core.syntax.languages import FOLDER_MODULES

if TYPE_CHECKING:
    from palace_core.graph.code_file import Declaration


def shared_depth(path: str, other: str) -> int:
    """Count the folders that two paths start with in common."""
    pairs = list(zip(path.split("/")[:-1], other.split("/")[:-1], strict=False))
    return next((depth for depth, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))


def nearest(declarations: list["Declaration"], path: str) -> list["Declaration"]:
    """Return those of the declarations whose files share the most folders with a path."""
    if len(declarations) < 2:
        return declarations
    depths = [shared_depth(declaration.file.path, path) for declaration in declarations]
    deepest = max(depths)
    return [declaration for declaration, depth in zip(declarations, depths, strict=True) if depth == deepest]


def module_name(path: str) -> str:
    """Return the name by which a file is imported: its own, or its folder's if it stands for the folder."""
    folder, slash, name = re.sub(r"(\.d)?\.\w+$", "", path).rpartition("/")
    return folder.removesuffix("/src").rpartition("/")[2] if slash and name in FOLDER_MODULES else name
