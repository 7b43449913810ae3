import shutil

from hypothesis import given, settings, strategies as st

from tests.support import Repo

WORDS = ["token", "refresh", "charge_card", "parseHTML", "cache", "用户", "config"]
QUERIES = [*WORDS, "refresh token cache", "html cfg", "tokn"]
PATHS = st.sampled_from(
    [f"{f}/{n}" for f in ("auth", "pay/core", "tests") for n in ("a.py", "token.py", "c.md")]
)
TEXTS = st.lists(
    st.tuples(st.sampled_from(WORDS), st.sampled_from(WORDS), st.sampled_from([1, 2, 70])), max_size=4
).map(
    lambda blocks: "".join(
        f"# {name}\ndef {name}():\n" + f"    use({word})\n" * n for name, word, n in blocks
    )
)
STEPS = st.lists(
    st.one_of(
        st.tuples(st.just("write"), PATHS, TEXTS | st.just("\0binary")),
        st.tuples(st.just("write"), PATHS, TEXTS),
        st.tuples(st.just("rename"), st.integers(0, 9), PATHS),
        st.tuples(st.just("delete"), st.integers(0, 9), st.none()),
    ),
    min_size=6,
    max_size=16,
)


def answers(palace):
    report = palace.scan()
    searches = [palace.search(query, limit=50, refresh=False) for query in QUERIES]
    return (
        report.hash,
        searches,
        palace.search("use(", exact=True),
        palace.rooms(),
        palace.files(),
        palace.skipped(),
    )


def fresh_answers(repo, folder):
    shutil.copytree(repo.root, folder, ignore=shutil.ignore_patterns(".palace"))
    with Repo(folder, git=False) as copy:
        return answers(copy.open())


@settings(max_examples=15)
@given(STEPS)
def test_after_any_edits_the_index_answers_as_a_fresh_one(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("history")
    with Repo(folder / "a/project", git=False).write(Repo.SHOP) as repo:
        palace = repo.open()
        for action, first, second in steps:
            present = [file.path for file in palace.files()]
            if action == "write":
                repo.write({first: second})
            elif present:
                path = present[first % len(present)]
                text = repo.read(path)
                repo.write({path: None}).write({second: text} if action == "rename" else {})
        assert answers(palace) == fresh_answers(repo, folder / "b/project")


def test_ties_among_more_files_than_are_ranked_go_by_path_whatever_their_history(tmp_path):
    files = {f"f{n:03}.txt": "refresh the token cache\n" for n in range(500)}
    with Repo(tmp_path / "a/project", git=False) as repo:
        palace = repo.open()
        for half in (list(files)[250:], list(files)[:250]):
            repo.write({name: files[name] for name in half})
            palace.scan()
        assert [hit.path for hit in palace.search("token").hits] == list(files)[:10]
        assert answers(palace) == fresh_answers(repo, tmp_path / "b/project")
