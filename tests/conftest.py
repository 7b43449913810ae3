import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["PALACE_MODEL"] = "off"  # here too, for the fixtures that outlive one test


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A home folder of its own for every test, and no settings from the person running them."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "PALACE_", "CLAUDE_", "XDG_")):
            monkeypatch.delenv(name)
    for name in ("NO_COLOR", "FORCE_COLOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PALACE_MODEL", "off")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    return folder


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    with Repo(tmp_path / "project") as made:
        yield made


@pytest.fixture
def shop(repo):
    """A small committed project with two packages, tests and docs."""
    return repo.write(Repo.SHOP).commit()
