"""Cycles, broken code and very many namesakes give a right answer, with work that grows as the input does."""

import sys
from itertools import count

import pytest

from palace_core.graph import tasks
from palace_core.graph.edges import EVERY_WORD


def namesakes(size):
    classes = (f"class Task{n}:\n    def run(self): ...\ndef start{n}(job): job.run()\n" for n in range(size))
    return {"a.py": "".join(classes) + "Task0().run()\n"}, "Task0.run"


def assignments(size):
    walker = "class Walker:\n    def go(self): return Walker()\nx = Walker()\n"
    return {"a.py": walker + "x = x.go()\n" * size}, "Walker.go"


def reexports(size):
    files = {f"m{n}.js": f"export * from './m{n + 1}'\n" for n in range(size)}
    ends = {f"m{size}.js": "export function last() {}\n", "a.js": "import { last } from './m0'\nlast()\n"}
    return files | ends, "last"


def calls_to_link(repo):
    """Link every file in this process, and return how many functions that called."""
    generation, pending = tasks.update_in_worker(str(repo.root), 10_000)
    calls = count()
    sys.setprofile(lambda *_: next(calls))
    try:
        requests = [(path, frozenset({EVERY_WORD})) for path, _ in pending]
        assert tasks.link_in_worker(str(repo.root), generation, requests)
    finally:
        sys.setprofile(None)
    return next(calls)


@pytest.mark.parametrize(("make", "uses"), [(namesakes, 1), (assignments, 300), (reexports, 2)])
def test_work_grows_no_faster_than_the_input(repo, make, uses):
    palace, work = repo.open(), []
    for size in (60, 300):
        files, name = make(size)
        repo.write({path: text + "\n" * (size // 60) for path, text in files.items()})
        palace.scan()
        work.append(calls_to_link(repo))
    assert work[1] < 6 * work[0]
    assert [use.certainty for use in palace.symbol(name).uses] == ["resolved"] * uses


def test_cycles_and_syntax_errors_spare_the_rest(repo):
    files = {
        "a.py": "from b import *\nfrom b import loop\nclass A(B): ...\ndef spin(): return twirl()\n"
        "def kept(): ...\n",
        "b.py": "from a import *\nfrom a import loop\nclass B(A): ...\ndef twirl(): return spin()\n"
        "x = x.y = loop\nB().lost(x, twirl().lost)\nkept()\n",
        "broken.py": "from a import kept\nkept()\ndef oops(:\n    ]] = class\n",
        "c.js": "export * from './d'\nexport { echo } from './d'\nexport function held() {}\n",
        "d.js": "export * from './c'\nexport { echo } from './c'\n",
        "e.js": "import { echo, held, nowhere } from './d'\nheld(echo, nowhere)\nfunction (((\n",
    }
    palace = repo.write(files).open()
    assert not palace.scan(graph=True).unparsed
    found = {name: [(use.path, use.line) for use in palace.symbol(name).uses] for name in ("kept", "held")}
    assert found == {
        "kept": [("b.py", 7), ("broken.py", 1), ("broken.py", 2)],
        "held": [("e.js", 1), ("e.js", 2)],
    }
    assert palace.impact("spin", depth=10).callers[0].symbol == "twirl"


@pytest.mark.parametrize("owners", [4, 40])
def test_both_directions_agree_on_a_guess(repo, owners):
    classes = "".join(f"class Store{n}:\n    def save_record(self): ...\n" for n in range(owners))
    palace = repo.write({"stores.py": classes, "use.py": "def keep(x):\n    x.save_record()\n"}).open()
    reports = [palace.symbol(f"Store{n}.save_record") for n in range(4)]
    used = [report.definitions[0].symbol.qualified for report in reports if report.uses]
    assert [use.symbol for use in palace.definitions_at("use.py", 2, 8)] == used
    # With too many rivals to guess among, the line is shown as unexplained instead.
    assert [(len(report.uses), report.unlinked_total) for report in reports] == [
        (owners == 4, owners > 4)
    ] * 4


def test_generated_callers_come_last(repo):
    call = "from tax import levy\ndef pay(): levy()\n"
    stubs = {f"api/s{n}_pb2.py": call for n in range(8)}
    palace = repo.write({"tax.py": "def levy(): ...\n", "web.py": call, **stubs}).open()
    assert [use.generated for use in palace.symbol("levy").uses] == [False] * 2 + [True] * 16
    assert [caller.generated for caller in palace.impact("levy").callers] == [False] + [True] * 8
