import random

from palace_core.index.terms import expand, parts_of, stem


def test_a_name_yields_its_parts_and_their_concatenation():
    assert expand("getUsersById") == expand("_get_users__by_ID") == "get user by id getusersbyid"
    assert expand("__init__") == "init"
    assert expand("___").strip() == ""


def test_the_short_cuts_agree_with_splitting_the_whole_name():
    chance = random.Random(0)
    pieces = ["_", "_", "__", "IDs", "ids", "HTTP", "Server", "running", "2", "0x1f", "a", "B"]
    for _ in range(2000):
        name = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        parts = parts_of(name)
        assert expand(name).split() == [*map(stem, parts), *[stem("".join(parts))] * (len(parts) > 1)], name


def test_camel_case_is_split_in_any_alphabet():
    assert parts_of("ПроверитьПароль") == ["проверить", "пароль"]
    assert parts_of("получитьHTTPЗапрос") == ["получить", "http", "запрос"]
    assert parts_of("ΈλεγχοςΚωδικού") == ["ελεγχοσ", "κωδικου"]
    assert parts_of("größeBerechnen") == ["grosse", "berechnen"]
    assert parts_of("ПАРОЛЬ") == parts_of("Пароль") == ["пароль"]


def test_a_part_of_a_cyrillic_name_finds_its_definition(repo):
    palace = repo.write({"a.py": "def ПроверитьПароль():\n    pass\n", "b.py": "x = 1\n"}).open()
    assert [hit.symbol for hit in palace.search("пароль").hits] == ["ПроверитьПароль"]
