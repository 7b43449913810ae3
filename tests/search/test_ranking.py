"""The short cuts that ranking takes must not show in its answers."""

import random

import pytest

from tests.support import Repo

WORDS = ["cache", "token", "queue", "retry", "parse", "store", "route", "flush", "limit", "index"]
QUERIES = ["cache", "retry queue", "flush_store", "how is the token limit parsed", "route index cache"]


def module(chance):
    names = ["_".join(chance.sample(WORDS, chance.randint(1, 3))) for _ in range(chance.randint(1, 30))]
    return "".join(
        f"def {name}():\n    return {' + '.join(chance.choices(WORDS, k=9))}\n\n" for name in names
    )


@pytest.fixture(scope="module")
def palace(tmp_path_factory):
    chance = random.Random(0)
    files = {f"src/{chance.choice(WORDS)}/part{n}.py": module(chance) for n in range(120)}
    files |= {f"docs/page{n}.md": f"# {' '.join(chance.sample(WORDS, 2))}\n\nWords.\n" for n in range(30)}
    files |= {f"src/twin{n}.py": "def cache():\n    return retry(queue)\n" for n in range(60)}
    with Repo(tmp_path_factory.mktemp("ranking"), git=False).write(files) as repo:
        opened = repo.open()
        opened.scan()
        yield opened


@pytest.mark.parametrize("query", QUERIES)
def test_a_shorter_list_is_the_start_of_a_longer_one(palace, query):
    longest = palace.search(query, limit=40, refresh=False).hits
    assert len(longest) == 40
    for limit in (1, 3, 10, 29):
        assert palace.search(query, limit=limit, refresh=False).hits == longest[:limit]


@pytest.mark.parametrize("query", QUERIES)
def test_every_score_is_the_sum_of_its_signals(palace, query):
    for hit in palace.search(query, limit=150, refresh=False).hits:
        assert hit.score == pytest.approx(sum(signal.points for signal in hit.signals), abs=0.002)


@pytest.mark.parametrize("filters", [{}, {"path": "src"}])
def test_words_too_common_to_count_still_rank_together_then_often_then_once(repo, monkeypatch, filters):
    monkeypatch.setattr("palace_core.search.retrieval.postings._COUNTED", 20)
    monkeypatch.setattr("palace_core.search.retrieval.bm25._ENOUGH", 10)
    filler = "".join(f"{n} lorem ipsum dolor sit amet\n" for n in range(70))
    repo.write({f"src/a{n}.log": "amber\n" for n in range(80)})
    repo.write({f"src/b{n}.log": "basalt\n" for n in range(90)})
    repo.write({"src/often.log": f"amber\n{filler}" * 5, "src/together.log": f"{filler}basalt, amber\n"})
    together, often, once, *_ = repo.open().search("amber basalt", **filters).hits
    assert (together.path, together.line) == ("src/together.log", 71)
    assert (often.path, once.path) == ("src/often.log", "src/a0.log")
