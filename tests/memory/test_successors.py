"""Where a learning goes when its symbol is renamed, moved or deleted, and that a review says the same."""

import pytest

from tests.support import Repo

BUTTON = """export function {0}DeleteButton({{ id, onSave }}) {{
  const {{ mutateAsync, isPending, error, touch }} = useDeleteQuery(`/{0}/${{id}}`);
  const handleConfirm = async close => {{
    await mutateAsync(null, {{ onSuccess: () => {{ touch('list'); onSave?.(); close(); }} }});
  }};
  return <ConfirmationForm isLoading={{isPending}} error={{error}} onConfirm={{handleConfirm}} />;
}}
"""
TOTAL = """def total(order, rates):
    net = sum(line.price * line.count for line in order.lines)
    tax = net * rates[order.country]
    return round(net + tax, 2)
"""


def buttons(*names):
    return {f"{name}DeleteButton.tsx": BUTTON.format(name) for name in names}


@pytest.mark.parametrize("git", [True, False])
def test_one_of_many_siblings_is_orphaned(tmp_path, git):
    with Repo(tmp_path / "app", git=git) as repo:
        palace = repo.write(buttons(*(f"Kind{number}" for number in range(15)), "Link")).open()
        note = palace.learn("Asks first", anchors=["LinkDeleteButton"]).id
        repo.write({"LinkDeleteButton.tsx": None})
        assert palace.learnings.get(note).verdict == "orphaned"


def test_a_sibling_that_came_after_the_learning_is_no_successor_either(repo):
    palace = repo.write(buttons("Link")).commit().open()
    note = palace.learn("Asks first", anchors=["LinkDeleteButton"]).id
    repo.write(buttons("Pixel")).commit().write({"LinkDeleteButton.tsx": None})
    assert palace.learnings.get(note).verdict == "orphaned"
    repo.commit().write({"other.ts": "export const other = 1;\n"}).commit()
    assert palace.learnings.get(note).verdict == "orphaned"
    repo.git("mv", "PixelDeleteButton.tsx", "moved.tsx")
    assert palace.learnings.get(note).verdict == "orphaned"


@pytest.mark.parametrize("path", ["bill.py", "pricing.py"])
def test_a_review_and_a_verdict_agree_on_a_function_that_was_renamed_and_edited(repo, path):
    palace = repo.write({"bill.py": TOTAL}).commit().open()
    palace.learn("Rounds last", anchors=["total"])
    edited = TOTAL.replace("total", "total_due").replace("rates[order.country]", "rates.get(order.region, 0)")
    repo.write({"bill.py": "import math\n", path: edited})
    review = palace.review("HEAD")
    [symbol] = [symbol for symbol in review.symbols if symbol.name]
    [anchor] = review.learnings[0].anchors
    assert (symbol.change, symbol.moved_from) == ("renamed", "bill.py::total")
    assert (anchor.label, anchor.moved_from) == (f"{path}::{symbol.name}", "bill.py::total")


def test_the_diff_after_a_move_into_a_class_has_only_what_changed(repo):
    palace = repo.write({"bill.py": TOTAL}).open()
    note = palace.learn("Rounds last", anchors=["total"]).id
    method = "".join(f"    {line}\n" for line in TOTAL.replace(", 2)", ", 3)").splitlines())
    repo.write({"bill.py": f"class Bill:\n{method}"})
    [anchor] = palace.learnings.get(note).anchors
    changed = [line for line in anchor.diff.split("\n") if line[0] in "+-"]
    assert changed == ["-        return round(net + tax, 2)", "+        return round(net + tax, 3)"]
