"""Meaning as a signal, with a tiny model whose every judgement is known."""

import os
import time

import pytest

from palace_core.search.meaning.encoder import Encoder

QUESTION = "refuse signups with throwaway addresses"


@pytest.fixture
def encoded(monkeypatch):
    """The texts that this process has given to the model."""
    texts, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: texts.append(text) or encode(self, text))
    return texts


def test_code_is_found_that_has_none_of_the_words_and_the_score_says_why(app):
    result = app.open().search(QUESTION)
    hit = result.hits[0]
    assert (hit.path, result.meaning, result.weak) == ("auth/screening.py", True, False)
    assert "meaning" in [signal.group for signal in hit.signals]
    assert hit.score == pytest.approx(sum(signal.points for signal in hit.signals), abs=0.002)
    assert "billing/charge.py" not in [hit.path for hit in result.hits]


@pytest.mark.parametrize(
    "text", ["reimburse an order", "Cannot reimburse an order\n\nIt fails every time. " * 4]
)
def test_meaning_decides_between_files_that_have_the_same_words(app, text):
    app.write({"orders/a.py": "def run(order):\n    ship(order)\n"})
    app.write({"orders/b.py": "def run(order):\n    refund(order)\n"})
    assert app.open().search(text, path="orders", meaning=False).hits[0].path == "orders/a.py"
    assert app.open().search(text, path="orders").hits[0].path == "orders/b.py"


def test_meaning_chooses_the_passage(app):
    padding = "    pass\n" * 90
    app.write({"orders.py": f"def ship(order):\n{padding}\ndef refund(order):\n{padding}"})
    palace = app.open()
    assert palace.search("reimburse an order", path="orders.py", meaning=False).hits[0].symbol == "ship"
    assert palace.search("reimburse an order", path="orders.py").hits[0].symbol == "refund"


def test_names_paths_urls_and_exact_text_never_load_the_model(app, encoded):
    palace = app.open()
    names = ["EmailBlocklist", "class EmailBlocklist", "TokenStore.refresh_token", "make_token log_in"]
    places = ["auth/login.py:4", "GET /api/pets/7", 'File "auth/login.py", line 6, in log_in']
    results = [*map(palace.search, names + places), palace.search("empty password", exact=True)]
    assert not encoded
    assert not any(result.meaning for result in results)


def test_a_name_does_not_even_import_the_libraries(app):
    done = app.run("ask", "EmailBlocklist", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "auth/screening.py" in done.stdout
    assert not [name for name in ("numpy", "onnxruntime", "tokenizers", "huggingface") if name in done.stderr]


def test_the_answer_is_the_same_whatever_is_cached(app, encoded):
    cold = app.open().search(QUESTION)
    encoded.clear()
    assert app.open().search(QUESTION) == cold
    assert encoded == [QUESTION]
    assert app.open().search(QUESTION, limit=1).hits == cold.hits[:1]
    for path in app.root.glob(".palace/index/*/vectors-*.db"):
        path.write_bytes(b"damaged" * 1000)
    assert app.open().search(QUESTION) == cold
    encoded.clear()
    assert app.open().search(QUESTION) == cold
    assert encoded == [QUESTION]


def test_an_edited_file_is_read_again(app):
    palace = app.open()
    assert palace.search(QUESTION).hits[0].path == "auth/screening.py"
    app.write({"auth/screening.py": "lemon = 'cake'\n"})
    assert "auth/screening.py" not in [hit.path for hit in palace.search(QUESTION).hits]


def test_an_idle_process_makes_the_vectors_that_a_search_needs(app, encoded, monkeypatch):
    monkeypatch.setattr("palace_core.index.idle_work._POLL_SECONDS", 0.02)
    palace = app.open(max_wait=30)
    palace.scan()
    palace.embed_in_background()
    deadline = time.monotonic() + 60
    while not palace._services.background["embedder"]._done and time.monotonic() < deadline:
        time.sleep(0.02)
    assert palace.search(QUESTION).hits[0].path == "auth/screening.py"
    assert not [text for text in encoded if ":" in text]  # which every text of a file has


def test_learnings_are_recalled_by_meaning(app):
    palace = app.open()
    wanted = palace.learn("A disposable email never gets through registration")
    palace.learn("A refund needs the original charge")
    assert [learning.id for learning in palace.recall(QUESTION)] == [wanted.id]
    assert [learning.id for learning in palace.search(QUESTION).learnings] == [wanted.id]
    assert not palace.search(QUESTION, meaning=False).learnings
    assert not app.open(model="off").recall(QUESTION)
    palace.corridors.promote(wanted.id)
    assert [learning.id for learning in palace.corridors.search(QUESTION)] == [wanted.id]


def test_the_runtime_leaves_no_telemetry_in_the_home_folder(app, home, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    done = app.run("ask", QUESTION, "--explain")
    assert ("means much the same" in done.stdout, done.stderr) == (True, "")
    assert [path.name for path in home.iterdir()] == [".gitconfig"]
