"""`Palace.history`: the commits that touched a location."""

import pytest

from palace_core import InputError
from tests.support import Repo

TOKENS = "auth/tokens.py"


def test_a_symbol_is_traced_through_a_rename_and_past_uncommitted_lines(shop, palace):
    shop.edit(TOKENS, "self.lock", "self.mutex").commit("Use a mutex")
    shop.edit(TOKENS, "sha256", "sha512").commit("Change another function")
    shop.git("mv", TOKENS, "auth/keys.py")
    shop.commit("Move").edit("auth/keys.py", "revoked:", "expired:").commit("Check expiry")
    shop.edit("auth/keys.py", "import hashlib", "\n" * 9)
    found = palace.history("refresh_token")
    assert [(one.commit.subject, one.path) for one in found] == [
        ("Check expiry", "auth/keys.py"),
        ("Use a mutex", TOKENS),
        ("change", TOKENS),
    ]
    assert found[1].diff.startswith("@@ ")
    assert "\n-        with self.lock:\n+        with self.mutex:\n" in found[1].diff
    assert palace.history("auth/keys.py:17-19", 1)[0].commit == found[0].commit
    assert len(palace.history("auth/keys.py")) == 5


def test_secrets_are_masked_and_paths_start_at_the_root(shop):
    token = "ghp_" + "a1B2" * 9
    shop.edit(TOKENS, "user.encode()", f"'{token}'").commit().write({"auth/.env": "A=1\n"}).commit()
    with Repo(shop.root / "auth", git=False) as inner:
        latest, _ = inner.open().history("make_token")
        assert (latest.path, token in latest.diff) == ("tokens.py", False)
        with pytest.raises(InputError, match="not read"):
            inner.open().history(".env")


def test_code_that_is_not_committed_has_none(repo):
    palace = repo.write({"a.py": "def old(): pass\n"}).open()
    assert palace.history("old") == ()
    repo.commit().write({"a.py": "def new(): pass\n"})
    assert palace.history("new") == ()
