import pytest
from hypothesis import given, strategies as st

from palace_core import InputError
from tests.support import Repo

FILES = Repo.SHOP | {
    "web/parse.js": "export function parseHTMLResponse(body) {\n  return body.trim()\n}\n",
    "web/page.js": "import { parseHTMLResponse } from './parse'\n\n" + "parseHTMLResponse(a)\n" * 3,
    "web/socket.js": "export const live = new WebSocket(cfg.url)\n",
    "auth/check.py": "# 验证用户身份信息\ndef check(): ...\n",
    "notes/odd.txt": "see src/auth\npre-edit hook\nit's here\ncall a.b(1)\n"
    '"quoted"\nNOT this\n2 * 3\nC++ code\nrm -rf x\n',
    "deploy/settings.yml": "max_upload_bytes: 5\ntoken-cache-size: 9\n",
    "tests/test_tokens.py": 'def test_revoked():\n    assert e == "Session 17 was revoked by its owner"\n',
}


@pytest.fixture(scope="module")
def palace(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("search"), git=False).write(FILES) as repo:
        opened = repo.open()
        opened.scan()
        yield opened


def paths(palace, query, **options):
    return [hit.path for hit in palace.search(query, refresh=False, **options).hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("how are tokens refreshed?", "auth/tokens.py"),
        ("html response", "web/parse.js"),
        ("parsehtmlresponse", "web/parse.js"),
        ("parse_html_response", "web/parse.js"),
        ("web socket", "web/socket.js"),
        ("configuration url", "web/socket.js"),
        ("用户", "auth/check.py"),
        ("息", "auth/check.py"),
        ("TokenStore.refresh_token", "auth/tokens.py"),
        ("PermissionError: Session 4821 was revoked by its owner", "auth/tokens.py"),
        ("test_login_gives_a_token", "tests/test_login.py"),
        ("tests for login", "tests/test_login.py"),
        ("login", "auth/login.py"),
        ("Deploying to production", "docs/deploying.md"),
        ("max_upload_bytes", "deploy/settings.yml"),
        ("token-cache-size", "deploy/settings.yml"),
        ("settings.yml", "deploy/settings.yml"),
        ("README", "README.md"),
        ("exdiges", "auth/tokens.py"),
    ],
)
def test_the_expected_file_comes_first(palace, query, first):
    assert paths(palace, query)[0] == first


@pytest.mark.parametrize(
    "query", ["src/auth", "pre-edit", "it's", "a.b(", '"', "NOT", "*", "C++", "c++", "rm -rf"]
)
def test_punctuation_is_text_and_is_found(palace, query):
    assert "notes/odd.txt" in paths(palace, query, limit=50)


@given(
    st.text(max_size=30) | st.text(alphabet="token \"'*:^()-+{}NEARO,\0\ud800é用_", max_size=20),
    st.booleans(),
)
def test_no_query_is_an_error_and_marks_lie_inside_the_text(palace, query, exact):
    result = palace.search(query.replace("\n", " "), exact=exact, refresh=False)
    assert [hit.rank for hit in result.hits] == list(range(1, len(result.hits) + 1))
    for hit in result.hits:
        assert hit.line_start <= hit.snippet_line <= hit.line <= hit.line_end
        assert all(0 <= start < end <= len(hit.snippet) for start, end in result.spans(hit.snippet))


def test_nothing_typed_finds_nothing_and_too_much_is_refused(palace):
    assert paths(palace, "  ") == []
    with pytest.raises(InputError, match="limit is 100,000"):
        palace.search("word " * 30_000)
    with pytest.raises(InputError, match="1 or more"):
        palace.search("token", limit=0)


def test_an_off_topic_query_says_that_nothing_matched(palace):
    result = palace.search("kubernetes helm autoscaler")
    assert (result.hits, result.weak, result.unmatched) == ((), True, ("kubernetes", "helm", "autoscaler"))


def test_an_answer_is_weak_only_when_the_telling_words_missed(palace):
    assert palace.search("kubernetes autoscaler token").weak
    assert not palace.search("refresh the session token").weak


def test_a_misspelt_word_gets_a_spelling_from_the_repository(palace):
    assert palace.search("pasword revokde").suggestions == (("pasword", "password"), ("revokde", "revoked"))


def test_a_half_typed_last_word_is_finished_and_the_answer_says_so(palace):
    result = palace.search("empty passwo")
    assert (result.hits[0].path, result.weak) == ("auth/login.py", False)
    assert result.suggestions == (("passwo", "password"),)
    assert result.spans("a password") == [(2, 10)]


def test_a_hit_points_at_the_definition_and_marks_the_match(palace):
    result = palace.search("refresh token")
    hit = result.hits[0]
    assert (hit.line, hit.symbol, hit.room) == (9, "TokenStore.refresh_token", "auth")
    line = hit.snippet.split("\n")[hit.line - hit.snippet_line]
    assert [line[start:end] for start, end in result.spans(line)] == ["refresh_token"]


def test_a_score_is_the_sum_of_its_signals_and_rooms_follow_their_best_hits(palace):
    result = palace.search("token login charge", limit=20)
    assert all(
        hit.score == pytest.approx(sum(s.points for s in hit.signals), abs=0.01) for hit in result.hits
    )
    assert [hit.score for hit in result.hits] == sorted((hit.score for hit in result.hits), reverse=True)
    best = [hits[0].rank for hits in result.rooms.values()]
    assert best == sorted(best)
    assert palace.search("token login charge", limit=2).hits == result.hits[:2]


def test_filters_narrow_the_answer(palace):
    assert set(paths(palace, "token", room="tests")) == {"tests/test_login.py", "tests/test_tokens.py"}
    assert paths(palace, "token", path="auth/log*") == ["auth/login.py"]
    assert set(paths(palace, "return", lang="js")) == {"web/parse.js"}
    assert paths(palace, "return", lang="python", path="charge.py", exact=True) == ["billing/charge.py"]
    with pytest.raises(InputError, match="Did you mean python"):
        palace.search("token", lang="pyton")


@given(st.sampled_from("".join(FILES.values()).splitlines()), st.integers(0, 30), st.integers(1, 40))
def test_exact_finds_every_line_that_has_the_text(palace, line, start, length):
    text = line[start : start + length]
    hits = palace.search(text, exact=True, limit=99, refresh=False).hits
    found = {
        (hit.path, number) for hit in hits for number in (hit.line, *(place.line for place in hit.places))
    }
    lines = [(path, n, each) for path, file in FILES.items() for n, each in enumerate(file.split("\n"), 1)]
    assert found == {(path, n) for path, n, each in lines if text and text in each}


def test_a_long_line_is_cut_around_the_match(repo):
    hit = repo.write({"a.txt": "x " * 2000 + "needle" + " y" * 500}).open().search("needle").hits[0]
    assert "needle" in hit.snippet
    assert len(hit.snippet) < 300


def test_russian_endings_do_not_matter_in_code_or_in_learnings(repo):
    palace = repo.write({"a.py": "# Скидку применяем до налога\n", "b.py": "x = 1\n"}).open()
    palace.learn("Скидку применяем до налога")
    assert [hit.path for hit in palace.search("скидка").hits] == ["a.py"]
    assert [one.content for one in palace.recall("скидка")] == ["Скидку применяем до налога"]


def test_a_snippet_of_a_page_stops_at_the_next_heading(repo):
    page = "# Options\n\n## AGE\n\nHow long a cookie lasts.\n\n## PORT\n\nWhere to listen.\n"
    assert repo.write({"a.md": page}).open().search("cookie").hits[0].snippet == "How long a cookie lasts."


@pytest.mark.parametrize("particle", ["in", "out", "up", "off", "down", "back"])
def test_a_snake_case_name_before_a_particle_is_found(repo, particle):
    palace = repo.write({"votes.py": "def tally(user_id):\n    return user_id\n"}).commit().open()
    assert [hit.path for hit in palace.search(f"where is user_id {particle} votes").hits] == ["votes.py"]
