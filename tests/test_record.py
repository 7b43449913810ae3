import copy
import dataclasses
import pickle
import pprint

import pytest

from palace_core import Hit, IndexState, Place, SearchResult
from palace_core.record import fields_of, replace

PLACE = Place(2, 1, 3, None, "x = 1")
HIT = Hit(1, "a.py", 1, 3, 0.5, None, "x = 1", 2, 2, "core", "python", places=(PLACE,))


def test_a_record_is_a_value():
    same = IndexState(pending=0, complete=True)
    assert IndexState(True) == same != IndexState(True, 1)
    assert len({IndexState(True), same}) == 1
    assert same != (True, 0)
    assert repr(same) == "IndexState(complete=True, pending=0)"
    assert list(fields_of(same)) == ["complete", "pending"]
    assert pickle.loads(pickle.dumps(HIT)) == copy.deepcopy(HIT) == HIT


def test_a_record_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        HIT.rank = 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        del HIT.rank
    assert (replace(HIT, rank=2).rank, HIT.rank) == (2, 1)


@pytest.mark.parametrize(
    ("values", "named"),
    [((), {}), ((True, 1, 2), {}), ((), {"compete": True}), ((True,), {"complete": False})],
)
def test_wrong_fields_are_refused(values, named):
    with pytest.raises(TypeError, match="IndexState takes complete, pending"):
        IndexState(*values, **named)


def test_the_standard_library_takes_a_record_for_a_dataclass():
    result = SearchResult("x", (HIT,), IndexState(True))
    assert dataclasses.is_dataclass(result)
    assert dataclasses.asdict(result)["hits"][0]["places"][0]["text"] == "x = 1"
    assert dataclasses.replace(result, weak=True) == replace(result, weak=True) != result
    assert [field.default for field in dataclasses.fields(IndexState)] == [dataclasses.MISSING, 0]
    assert "path='a.py'" in pprint.pformat(result)
    match result.index:
        case IndexState(complete, pending):
            assert (complete, pending) == (True, 0)
        case _:
            pytest.fail("no match")
