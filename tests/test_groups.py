from hypothesis import given, strategies

from palace_core.groups import batched, grouped


def test_groups_keep_the_order_of_keys_and_items():
    groups = grouped(["bee", "ant", "bat"], lambda word: word[0])
    assert list(groups.items()) == [("b", ["bee", "bat"]), ("a", ["ant"])]


@given(strategies.lists(strategies.integers(0, 30)))
def test_batches_lose_nothing_and_only_a_lone_item_exceeds_the_size(sizes):
    batches = batched(sizes, sizes, 3, 20)
    assert [size for batch in batches for size in batch] == sizes
    assert all(len(batch) == 1 or (1 < len(batch) <= 3 and sum(batch) <= 20) for batch in batches)
