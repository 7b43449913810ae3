"""Choosing the model, downloading it, and doing without it."""

import json
import shutil
import time

import pytest

from palace_core.search.meaning.source import TOKENIZER, WEIGHTS, ModelSource
from palace_core.workspace.settings import DEFAULT_MODEL

QUESTION = "where is the token of a session refreshed"


def by_words(palace):
    """Search, check that the answer is the one by words, and return the notices."""
    result = palace.search(QUESTION)
    assert (result.hits[0].path, result.meaning) == ("auth/tokens.py", False)
    return palace.notices()


def write_settings(home, text):
    (home / ".palace").mkdir(exist_ok=True)
    (home / ".palace/settings.jsonc").write_text(text)


def test_the_first_question_downloads_it_with_one_line_and_sends_nothing_else(app, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "the-users-own")
    assert app.open().search("make_token").hits
    assert not hub.requests
    done = app.run("ask", QUESTION, "--json")
    assert json.loads(done.stdout)["meaning"]
    [line] = done.stderr.splitlines()
    assert "Downloading the model shop/tiny" in line
    assert {path for _, path, _ in hub.requests} <= {
        f"/shop/tiny/resolve/main/{name}" for name in (*WEIGHTS, TOKENIZER)
    }
    assert "the-users-own" not in str(hub.requests)
    hub.requests.clear()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert app.open(model="present").search(QUESTION).meaning
    assert not hub.requests


def test_a_long_lived_process_answers_while_it_downloads(app, hub):
    hub.gate.clear()
    palace = app.open(max_wait=30)
    [notice] = by_words(palace)
    assert "Until it is here" in notice
    assert not by_words(palace)
    hub.gate.set()
    deadline = time.monotonic() + 60
    while not palace.search(QUESTION).meaning:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_after_a_failure_no_process_tries_again_until_a_pause_has_passed(app, hub, monkeypatch):
    hub.refusal = 403
    assert "the hub answered 403" in by_words(app.open())[-1]
    hub.requests.clear()
    hub.refusal = None
    [notice] = by_words(app.open())
    assert "The next try is in 10 minutes" in notice
    assert not hub.requests
    monkeypatch.setattr("palace_core.search.meaning.download.Failure.seconds_left", 0)
    assert app.open().search(QUESTION).meaning


def test_with_no_hub_it_answers_by_words(app, hub):
    hub.shutdown()
    hub.server_close()
    [notice] = by_words(app.open())
    assert "cannot be reached" in notice


def test_a_damaged_download_is_replaced_after_the_pause(app, hub, monkeypatch):
    hub.garbles = True
    assert "damaged" in by_words(app.open())[-1]
    hub.garbles = False
    assert "damaged" in by_words(app.open())[-1]
    monkeypatch.setattr("palace_core.search.meaning.download.Failure.seconds_left", 0)
    assert app.open().search(QUESTION).meaning


def test_the_default_model_is_only_used_if_its_files_are_the_pinned_ones(app, hub, tiny_model, monkeypatch):
    monkeypatch.delenv("PALACE_MODEL")
    folder = ModelSource.named(DEFAULT_MODEL)._snapshot()
    (folder / "onnx").mkdir(parents=True)
    shutil.copy(tiny_model / "model.onnx", folder / WEIGHTS[0])
    shutil.copy(tiny_model / TOKENIZER, folder)
    [notice] = by_words(app.open())
    assert "its files are damaged" in notice
    assert not hub.requests


def test_offline_or_unasked_nothing_is_downloaded(app, hub, monkeypatch):
    assert not by_words(app.open(model="present"))
    assert not by_words(app.open(model="off"))
    palace = app.commit().open()
    palace.learn("Refresh a token under the lock", anchors=["auth/tokens.py"])
    app.edit("auth/tokens.py", "revoked", "ended")
    palace.review("HEAD"), palace.verify(), palace.verify_docs(), palace.briefing()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    [notice] = by_words(palace)
    assert "HF_HUB_OFFLINE" in notice
    assert not hub.requests


def test_a_folder_without_a_model_is_named(app, tmp_path, monkeypatch):
    monkeypatch.setenv("PALACE_MODEL", str(tmp_path))
    [notice] = by_words(app.open())
    assert str(tmp_path) in notice


def test_only_the_user_chooses_the_model(app, hub, home, tiny_model, monkeypatch):
    monkeypatch.delenv("PALACE_MODEL")
    app.write({".palace/palace.jsonc": {"search": {"model": "shop/tiny"}}})
    assert app.open().settings().model == DEFAULT_MODEL
    write_settings(home, json.dumps({"search": {"model": str(tiny_model)}}))
    assert app.open().search(QUESTION).meaning
    write_settings(home, '{"search": {"model": "off"}}')
    assert not by_words(app.open())
    assert not hub.requests


@pytest.mark.parametrize("text", ['{"search": {"model": "./tiny"}}', '{"search": {"model": 3}}', '{"search'])
def test_settings_that_cannot_be_read_turn_it_off_with_a_warning(app, hub, home, monkeypatch, text):
    monkeypatch.delenv("PALACE_MODEL")
    write_settings(home, text)
    result = app.open().search(QUESTION)
    assert "settings.jsonc" in result.warnings[0]
    assert not (result.meaning or hub.requests)
