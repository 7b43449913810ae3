"""The names of memory's files, and a quick look for any of them.

Every search asks, so where nothing was ever remembered this is all of memory that is loaded or run.
"""

import os
from pathlib import Path

from palace_core.files import PALACE, user_folder
from palace_core.git.checkouts import common_folder, main_checkout

DATABASE = "memory.db"
USUAL = f"{PALACE}/{DATABASE}"
FOLDER = f"{PALACE}/learnings"
VAULT = "palace"  # in git's common folder
PERSONAL = "corridors/personal.db"  # in the user's folder
STAND_INS = "memory"  # there too, for checkouts that cannot be written


class Traces:
    """It errs towards yes: `places` says which of the files count."""

    def __init__(self, root: Path) -> None:
        user, main, common = user_folder(), main_checkout(root), common_folder(root)
        paths = [root / USUAL, root / FOLDER, user / PERSONAL, user / STAND_INS]
        paths.append(user / "workspaces")  # where generated files go if `.palace` cannot be used
        paths += [main / USUAL] if main and main != root else []
        paths += [common / VAULT] if common else []
        self._paths = list(map(str, paths))

    def exist(self) -> bool:
        return any(map(os.path.lexists, self._paths))
