"""The names of memory's files, and a quick test of whether any exists.

Every search runs that test, so a workspace with no memory never imports the rest of this package.
"""

import os
from pathlib import Path

from palace_core.files import PALACE, user_folder
from palace_core.git.checkouts import common_folder, main_checkout
from palace_core.learning import SHARED_FOLDER

DATABASE = "memory.db"
USUAL = f"{PALACE}/{DATABASE}"
IN_GIT = "palace"  # a folder in git's common folder
JOURNAL = "journal.jsonl"  # there, as is the next
LEDGER = "shared.json"
PERSONAL = "corridors/personal.db"  # in the user's folder
IN_USER_FOLDER = "memory"  # for checkouts that cannot be written


def any_exist(root: Path) -> bool:
    """Whether any of memory's files may exist. The check is quick, and errs towards True."""
    user, main, common = user_folder(), main_checkout(root) or root, common_folder(root) or root / ".git"
    paths = [root / USUAL, root / SHARED_FOLDER, main / USUAL, common / IN_GIT]
    paths += [user / PERSONAL, user / IN_USER_FOLDER, user / "workspaces"]
    return any(map(os.path.lexists, paths))
