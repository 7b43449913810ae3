import pytest

from palace_core import InputError
from palace_core.present.trace_export import traces_as_markdown, traces_as_mermaid

APP = """\
from flask import Flask

app = Flask(__name__)


@app.get("/pets/<int:number>")
def show_pet(number):
    return load_pet(number)


def load_pet(number):
    return check(number)


def check(number):
    return number
"""


@pytest.fixture
def traces(repo):
    repo.write({"app`[x].py": APP})
    repo.palace = repo.open()
    return [repo.palace.trace("load_pet", up=up) for up in (True, False)]


def test_both_directions_make_one_list_and_one_chart(traces):
    markdown = traces_as_markdown(traces)
    assert markdown.startswith("## Trace of `load_pet`\n\n### What leads here")
    assert "\n  - `check` `` app`[x].py:15 ``" in markdown
    chart = traces_as_mermaid(traces)
    assert chart.count('"load_pet<br/>') == 1
    assert "s1 --> s0" in chart
    assert chart.count("s0 -->") == 1


def test_a_trace_is_saved_as_a_playbook_that_replaces_nothing(repo, traces):
    playbook = repo.palace.save_trace("show a pet", *traces)
    assert playbook.manifest == ".palace/playbooks/show-a-pet.jsonc"
    assert playbook.steps[0] == "Read load_pet app`[x].py:11"
    assert playbook.steps[-1] == "Read check app`[x].py:15, reached from load_pet"
    assert repo.palace.lint() == ()
    for name, cause in (("show a pet", "already"), ("show-a-pet", "exists"), ("../x", "cannot name")):
        with pytest.raises(InputError, match=cause):
            repo.palace.save_trace(name, *traces)
