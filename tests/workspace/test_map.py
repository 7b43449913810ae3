import pytest

from palace_core import NotFoundError, RoomUse


def test_the_map_says_which_room_uses_which_and_through_what(shop):
    checkout = "from auth.tokens import make_token\n\n\ndef pay(user):\n    return make_token(user)\n"
    palace = shop.write({"billing/checkout.py": checkout}).commit().open()
    rooms = {room.name: room for room in palace.map().rooms}
    assert [use.name for use in rooms["billing"].uses] == ["auth"] and not rooms["auth"].uses
    assert rooms["auth"].key_symbols[0] == "auth/tokens.py::make_token"
    assert rooms["docs"].docs == ("docs/deploying.md",)
    assert (rooms["billing"].commits, rooms["billing"].most_changed) == (1, (("billing/checkout.py", 1),))
    lines = palace.references_between("billing", "auth")
    assert [(use.path, use.line) for use in lines] == [("billing/checkout.py", 1), ("billing/checkout.py", 5)]
    with pytest.raises(NotFoundError, match="billing"):
        palace.references_between("biling", "auth")

    shop.write({"billing/checkout.py": None})
    assert not any(use.name == "auth" for room in palace.map().rooms[:2] for use in room.uses)


def test_a_written_dependency_is_on_the_map_and_a_name_stays_text_in_mermaid(shop):
    shop.write(
        {
            ".palace/rooms/a.jsonc": {"name": 'end"]', "entryPoints": ["auth"], "dependsOn": ["pay"]},
            ".palace/rooms/b.jsonc": {"name": "pay", "entryPoints": ["billing"]},
        }
    )
    assert shop.open().map().rooms[0].uses == (RoomUse("pay", 0),)
    diagram = shop.run("map", "--format", "mermaid").stdout
    assert diagram.startswith('flowchart LR\n  r0["end#34;#93;"]\n') and "r0 -.-> r1" in diagram


def test_the_commands_show_it_with_or_without_git(shop, tmp_path):
    assert "uses      auth (" in shop.run("map").stdout
    assert "auth/tokens.py::TokenStore" in shop.json("rooms", "auth")["rooms"][0]["key_symbols"]
    (shop.root / ".git").rename(tmp_path / "away")
    assert {room["commits"] for room in shop.json("map")["rooms"]} == {0}
