import pytest
from hypothesis import given, settings, strategies as st

from palace_core import InputError, NotFoundError
from palace_core.context.task import parts_of

PLAYBOOK = {
    "name": "release",
    "summary": "Ship a billing change",
    "rooms": ["billing"],
    "steps": ["Write the migration", "Tell support"],
    "verification": [{"name": "touch ran-it", "expectation": "exits with 0"}],
}


def crowd(repo, files=30):
    """Many files about one thing, far more than a budget holds."""
    body = "".join(f"    total += ledger.entry({number})  # one more invoice line\n" for number in range(12))
    return repo.write(
        {
            f"ledger/part{part}.py": "".join(
                f"def settle_invoice_{part}_{number}(ledger, total):\n{body}    return total\n\n\n"
                for number in range(6)
            )
            for part in range(files)
        }
    )


def test_a_pack_has_the_code_its_tests_the_learnings_and_the_guardrails(shop):
    guardrails = {"readOnlyGlobs": ["auth/login.py"], "doNotTouchGlobs": ["vault/**"]}
    palace = shop.write({".palace/palace.jsonc": {"guardrails": guardrails}}).open()
    learning = palace.learn("Blank passwords come from the kiosk", anchors=["auth/login.py::log_in"])
    pack = palace.context("log in with an empty password")

    best = pack.passages[0]
    assert (best.path, best.symbol, best.read_only) == ("auth/login.py", "log_in", True)
    assert [test.symbol for test in pack.tests] == ["test_login_gives_a_token"]
    assert [one.id for one in pack.learnings] == [learning.id]
    for part in (best.text, "from the kiosk", "fresh", "Read-only: auth/login.py", "Do not touch: vault/**"):
        assert part in pack.markdown
    assert not (shop.root / ".palace/outputs").exists()


def test_no_budget_is_ever_exceeded_and_passages_are_the_files_own_lines(shop):
    long = {**PLAYBOOK, "steps": [f"Step {number} " + "of many words " * 20 for number in range(40)]}
    palace = crowd(shop).write({".palace/playbooks/release.jsonc": long}).commit().open()
    for number in range(3):
        palace.learn(f"Invoice trap {number}. " + "It goes on. " * 300, anchors=[f"ledger/part{number}.py"])

    @settings(max_examples=15)
    @given(
        st.integers(50, 400) | st.integers(400, 6000),
        st.sampled_from([None, "settle invoice", "invoice ```\n" * 300, "用户 \ud800"]),
        st.sampled_from([None, "HEAD~1"]),
        st.sampled_from([None, "release"]),
    )
    def check(budget, goal, diff, playbook):
        pack = palace.context(goal, diff=diff, playbook=playbook, budget=budget)
        assert 0 < len(pack.markdown) <= 4 * budget
        assert pack.tokens <= budget
        seen = set()
        for passage in pack.passages:
            lines = shop.read(passage.path).split("\n")[passage.line_start - 1 : passage.line_end]
            assert passage.text == "\n".join(lines)
            assert passage.text in pack.markdown
            numbers = {(passage.path, n) for n in range(passage.line_start, passage.line_end + 1)}
            assert not numbers & seen
            seen |= numbers

    check()


def test_the_budget_is_a_ceiling_and_runners_up_get_signatures(shop):
    palace = crowd(shop).open()
    usual, large = (palace.context("settle invoice", budget=budget) for budget in (4000, 12_000))
    assert usual.tokens < 2000 and len(large.passages) > 2 * len(usual.passages)
    assert all(each.signature.startswith("def settle_invoice") for each in usual.signatures)
    assert usual.signatures and "raise the budget" in usual.markdown
    assert palace.context("settle invoice").markdown == usual.markdown
    assert "ledger/" not in palace.context("log in with an empty password", budget=12_000).markdown


def test_each_part_of_a_task_is_looked_for(shop):
    task = "Settle invoice totals in the ledger, refund a charge, and deploy kubernetes autoscalers"
    pack = crowd(shop).open().context(task)
    assert {"ledger", "billing"} <= {passage.path.partition("/")[0] for passage in pack.passages}
    assert 'Weak match for "deploy kubernetes autoscalers"' in pack.markdown


@pytest.mark.parametrize(
    ("goal", "count"),
    [
        ("Exports lose their tags, emails are sent twice, and login pages are slow", 3),
        ("Cache avatar images and rename the billing module. This saves money", 2),
        ("To do:\n- cache avatar images\n- rename the billing module", 2),
        ("When a query times out, the error is swallowed", 0),
        ("Log database errors\n\nA dropped connection, a query timeout, and pool exhaustion are silent.", 0),
    ],
)
def test_what_counts_as_the_parts_of_a_task(goal, count):
    assert len(parts_of(goal)) == count


def test_a_function_that_the_task_names_comes_first_with_its_callers(shop):
    pack = crowd(shop).open().context("Settle each ledger invoice line before make_token runs")
    assert pack.passages[0].symbol == "make_token" and "auth/login.py" in pack.markdown


def test_a_pack_names_what_changes_with_its_best_hit(repo):
    view = "@app.get('/p/<int:n>')\ndef vaccination_record(n):\n    return render_template('card.html')\n"
    files = {
        "app.py": f"from flask import Flask, render_template\n\napp = Flask(__name__)\n\n{view}",
        "templates/card.html": "<h1>Hello</h1>\n",
        "web/load.js": "export const load = (id) => fetch(`/p/${id}`);\n",
    }
    pack = repo.write(files).open().context("vaccination record")
    assert {one.path: one.reason for one in (*pack.passages, *pack.signatures)} == {
        "app.py": "",
        "templates/card.html": "rendered by vaccination_record",
        "web/load.js": "requests vaccination_record",
    }


def test_a_passage_is_whole_symbols_or_says_what_it_is_part_of(shop):
    palace = crowd(shop).open()
    for passage in palace.context("settle invoice").passages:
        symbols = palace.file(passage.path).symbols
        starts, ends = {s.line_start for s in symbols}, {s.line_end for s in symbols}
        if passage.part_of:
            assert passage.part_of[0] <= passage.line_start <= passage.line_end <= passage.part_of[1]
        else:
            assert passage.line_start in starts and passage.line_end in ends


def test_a_long_function_is_cut_around_the_match(repo):
    filler = "    step()\n" * 400
    repo.write({"job.py": f"def run():\n{filler}    reticulate_splines()\n{filler}"})
    [passage] = repo.open().context("reticulate splines", budget=300).passages
    assert "reticulate_splines" in passage.text
    assert (passage.symbol, passage.part_of) == ("run", (1, 802))


def test_orphaned_learnings_stay_out_and_drifted_ones_are_marked(shop):
    palace = shop.write({"src/net.py": "def retry():\n    return 3\n"}).open()
    palace.learn("retry lives in net.py")
    palace.learn("A charge is never retried", anchors=["billing/charge.py::charge_card"])
    shop.write({"src/net.py": None}).edit("billing/charge.py", "'cents': cents", "'cents': cents + 1")
    for goal in ("where does retry of a card charge live", None):
        pack = palace.context(goal)
        assert "net.py" not in pack.markdown
        assert [learning.verdict for learning in pack.learnings] == ["drifted"]
        assert "drifted" in pack.markdown


def test_secrets_fences_and_escapes_in_files_cannot_get_out(shop):
    key = "AKIA" + "IOSFODNN7QWERTYU"
    shop.write(
        {
            ".env": "CLOUD_KEY=hunter2hunter2\n",
            "s.py": f'def cloud_key():\n    return "{key}"\n',
            "cloud.md": "# Cloud key\n\n```sh\necho \x1b[2J\n```\n",
        }
    ).commit()
    palace = shop.open()
    for pack in (palace.collect("cloud key"), palace.collect("", diff="HEAD~1")):
        text = pack.markdown + shop.read(".palace/outputs/context-pack.json")
        assert "cloud_key" in text and "\n````markdown\n" in pack.markdown
        assert not any(secret in text for secret in (key, "hunter2", "\x1b"))


def test_a_playbook_is_shown_and_never_run(shop):
    palace = shop.write({".palace/playbooks/release.jsonc": PLAYBOOK}).open()
    pack = palace.context(playbook="release")
    assert "1. Write the migration\n2. Tell support" in pack.markdown
    assert "touch ran-it: exits with 0" in pack.markdown
    assert {passage.path.partition("/")[0] for passage in pack.passages} == {"billing"}
    assert not (shop.root / "ran-it").exists()
    with pytest.raises(NotFoundError, match="Did you mean release"):
        palace.context(playbook="relase")


def test_without_a_goal_it_is_a_tour(shop):
    palace = shop.open()
    pack = palace.context()
    assert set(pack.rooms) == {room.name for room in palace.rooms()}
    assert "Card charges and refunds" in pack.markdown
    assert pack.passages[0].path == "README.md"


def test_a_pack_says_when_it_has_nothing(shop, tmp_path):
    pack = shop.open().context("kubernetes helm autoscaler")
    assert not pack.passages and "Nothing matched" in pack.markdown
    with pytest.raises(InputError, match="50 or more"):
        shop.open().context("token", budget=10)


def test_an_empty_repository_gives_an_empty_tour(repo):
    assert repo.open().collect().passages == ()
