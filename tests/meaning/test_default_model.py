"""The real model. It is downloaded once into pytest's cache; without it, these tests are skipped."""

import pytest

QUESTIONS = {
    "refuse signups with throwaway addresses": "auth/screening.py",
    "give a customer their money back": "billing/refund.py",
}


@pytest.fixture
def palace(app, request, tmp_path, monkeypatch):
    cache = getattr(request.config, "cache", None)
    monkeypatch.setenv("HF_HUB_CACHE", str(cache.mkdir("models") if cache else tmp_path / "models"))
    monkeypatch.delenv("PALACE_MODEL")
    opened = app.open()
    if not opened.search("log a user in").meaning:
        pytest.skip(opened.notices()[-1])
    return opened


def test_it_finds_code_and_learnings_from_other_words(palace):
    assert {question: palace.search(question).hits[0].path for question in QUESTIONS} == QUESTIONS
    assert not palace.search("orbital period of jupiter").hits
    assert not palace.search("скидка для покупателя").meaning

    wanted = palace.learn("Amounts are integers in cents, never floats")
    palace.learn("The staging database is wiped every night")
    assert [learning.id for learning in palace.recall("how is money represented")] == [wanted.id]
    assert not palace.recall("keyboard shortcuts")
