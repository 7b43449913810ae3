"""Sharing writes nothing that git does not track, and no trace of a secret."""

import json

import pytest

from tests.support import Repo

TFVARS = 'region = "north pole"\ndb_password = "hunter2"\nbackup_phrase = "open sesame"\n'


def shared(shop, palace, note):
    palace.learnings.share(note.id)
    return shop.read(f".palace/learnings/{note.id}.jsonc")


@pytest.mark.parametrize("anchor", ["terraform.tfvars", "terraform.tfvars:2", "terraform.tfvars:1-3", None])
def test_an_untracked_file_gives_only_its_name(shop, palace, anchor, tmp_path):
    shop.write({"terraform.tfvars": TFVARS})
    note = palace.learn("See terraform.tfvars", anchors=[anchor] if anchor else [])
    for text in (TFVARS, TFVARS.replace("hunter2", "hunter3")):
        shop.write({"terraform.tfvars": text})
        palace.learnings.confirm(note.id)
        written = shared(shop, palace, note)
        [version] = json.loads(written)["anchors"][0]["versions"]
        assert (version["setting"], version.get("text", version.get("landmarks"))) == ("untracked", [])
        assert not any(word in written for word in ("hunter", "sesame", "pole", "masked"))
        assert palace.learnings.get(note.id).verdict == "fresh"
    assert "Git does not track terraform.tfvars" in palace.notices()[0]
    shop.write({"terraform.tfvars": None}).commit().git("clone", "-q", ".", str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as clone:
        check = clone.open().learnings.verify()
        assert (check.fresh, len(check.unknown)) == (True, 1)


def test_a_new_file_is_shared_once_it_is_added(shop, palace):
    shop.write({"fees.py": "def fee():\n    return 3\n"})
    note = palace.learn("The fee is flat", anchors=["fees.py::fee"])
    assert "return 3" not in shared(shop, palace, note)
    shop.commit()
    palace.learnings.verify()
    assert f"palace learnings share {note.id}" in palace.notices()[-1]
    assert "return 3" in shared(shop, palace, note)


def test_a_tracked_file_gives_no_secret_and_no_hash_of_one_that_git_lacks(shop, palace):
    text = "db:\n  image: postgres\n  POSTGRES_PASSWORD: &pw example1\n  SIGNING_KEYS: open sesame\n"
    shop.write({"docker-compose.yml": text}).commit().edit("docker-compose.yml", "example1", "hunter2")
    whole = shared(shop, palace, palace.learn("docker-compose.yml starts it; DB_PASSWORD=hunter2"))
    assert "image: postgres" in whole
    assert not any(word in whole for word in ("hunter", "sesame"))
    note = palace.learn("Rotate it", anchors=["docker-compose.yml:2-3"])
    [version] = json.loads(shared(shop, palace, note))["anchors"][0]["versions"]
    assert (version["text"][1], version.get("masked")) == ("  POSTGRES_PASSWORD: &pw [masked]", None)
    shop.edit("docker-compose.yml", "hunter2", "hunter3")
    assert palace.learnings.get(note.id).verdict == "drifted"


def test_untracked_files_are_not_named_as_landmarks_or_lookalikes(shop, palace):
    shop.write({"auth/layoffs.py": shop.read("auth/tokens.py")})
    written = shared(shop, palace, palace.learn("Mind these", anchors=["auth", "auth/tokens.py::make_token"]))
    assert "login.py" in written
    assert "layoffs" not in written
    assert (palace.learnings.verify().fresh, palace.notices()) == (True, ())
