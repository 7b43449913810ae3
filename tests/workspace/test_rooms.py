import json

import jsonschema
import pytest

from palace_core import InputError, NotFoundError
from palace_core.workspace.derive import derive_rooms


def with_rooms(repo, **rooms):
    return repo.write({f".palace/rooms/{name}.jsonc": fields for name, fields in rooms.items()}).open()


def derived(*groups):
    paths = [f"{folder}/f{n}.py".lstrip("/") for folder, count in groups for n in range(count)]
    return derive_rooms(paths, lambda path: not path.startswith("docs"))


def test_each_rule_of_membership_beats_the_ones_after_it(repo):
    files = [
        "README.md",
        "top.py",
        "src/a.py",
        "src/auth/b.py",
        "src/auth/c.py",
        "src/auth/d.sql",
        "src/authz/e.py",
    ]
    repo.write(dict.fromkeys([*files, "src/auth/f.sql", "src/g.sql"], "x\n"))
    palace = with_rooms(
        repo,
        all={"entryPoints": ["src"]},
        auth={"entryPoints": ["src/auth/b.py", "src/auth/f.sql"]},
        sql={"entryPoints": ["README.md"], "includeGlobs": ["**/*.sql"]},
        tight={"purpose": "Narrower", "includeGlobs": ["src/auth/*.sql"]},
        zed={"entryPoints": ["./src\\"]},
    )
    assert {file.path: file.room for file in palace.files()} == {
        "README.md": "sql",
        "src/a.py": "all",
        "src/auth/b.py": "auth",
        "src/auth/c.py": "auth",
        "src/auth/d.sql": "tight",
        "src/auth/f.sql": "auth",
        "src/authz/e.py": "all",
        "src/g.sql": "sql",
        "top.py": "_ungrouped",
    }
    assert palace.room("tight").summary == "Narrower"
    repo.write({".palace/palace.jsonc": {"defaultRoom": "zed"}})
    assert palace.why("top.py").room == "zed"


def test_an_entry_point_file_is_boosted_at_once_and_a_folder_is_not(repo):
    palace = repo.write({"p/a.py": "rotate()\n", "p/b.py": "rotate()\n"}).open()
    assert palace.search("rotate").hits[0].path == "p/a.py"
    with_rooms(repo, p={"entryPoints": ["p", "p/b.py"]})
    hits = palace.search("rotate", refresh=False).hits
    assert [(hit.path, hit.entry_point) for hit in hits] == [("p/b.py", True), ("p/a.py", False)]


def test_a_broken_room_is_reported_and_the_others_work(shop):
    palace = with_rooms(shop, auth={"entryPoints": ["auth"]}, bad='{\n  "name": "bad"\n  "summary": ""\n}')
    result = palace.search("refresh token")
    assert result.hits[0].room == "auth"
    assert result.warnings[0].startswith(".palace/rooms/bad.jsonc:3: expecting ','")


def test_a_windows_path_with_an_accidental_escape_is_read_as_meant(shop):
    palace = with_rooms(shop, auth='{"entryPoints": ["auth\\tokens.py", "auth\\login.py"]}')
    assert palace.room("auth").entry_points == ("auth/tokens.py", "auth/login.py")


def test_an_unknown_room_suggests_a_near_one(shop):
    with pytest.raises(NotFoundError, match="Did you mean billing"):
        shop.open().search("card", room="biling")


def test_derived_rooms_are_summarised_in_the_projects_words(shop):
    rooms = {room.name: room for room in shop.open().rooms()}
    assert list(rooms) == ["auth", "billing", "docs", "overview", "tests"]
    assert rooms["auth"].summary == "Logging in, and the tokens that prove it."
    assert rooms["overview"].summary == "A small shop that sells things."
    assert (rooms["auth"].files, rooms["auth"].languages) == (3, (("python", 3),))


def test_the_main_package_is_split_and_tests_and_docs_are_not():
    rooms = derived(
        ("web", 2), ("web/db", 30), ("web/http", 20), ("web/forms", 20), ("tests/a", 90), ("docs/b", 9)
    )
    assert rooms == {
        "db": "web/db",
        "docs": "docs",
        "forms": "web/forms",
        "http": "web/http",
        "tests": "tests",
        "web": "web",
    }


def test_workspace_packages_become_rooms():
    rooms = derived(("packages/client/src", 4), ("packages/server/src", 5), ("packages/tiny", 1))
    assert set(rooms) == {"client", "server", "tiny"}


def test_a_jvm_layout_is_seen_through():
    main = "src/main/java/com/example/shop"
    rooms = derived((main, 3), (f"{main}/cart", 9), (f"{main}/pay", 9), ("src/test/java/com/example", 20))
    assert rooms["cart"] == f"{main}/cart"
    assert rooms["pay"] == f"{main}/pay"
    assert "src/test" in rooms.values()


def test_there_are_never_more_than_thirty_rooms_and_equal_names_are_told_apart():
    assert len(derived(*((f"packages/p{n}", 5) for n in range(80)))) < 30
    rooms = derived(("a", 1), ("a/core", 20), ("a/x", 20), ("b", 1), ("b/core", 20), ("b/y", 20))
    assert {"a/core", "b/core"} <= set(rooms.values())


def test_a_front_end_is_told_apart_from_a_project_inside_it_and_go_packages_get_rooms(repo):
    page = "<template><p>x</p></template>\n"
    repo.write(
        {f"web/src/views/{name}.vue": page for name in ("Orders", "Invoices", "Refunds")}
        | {"web/package.json": {"scripts": {"dev": "vite"}, "dependencies": {"vue": "3"}}}
        | {"web/src/main.js": "createApp(App).mount('#app')\n" * 9}
        | {"web/editor/package.json": {"scripts": {"dev": "vite"}, "dependencies": {"react-dom": "19"}}}
        | {"web/editor/README.md": "This project was bootstrapped with a generator.\n"}
        | {f"web/editor/src/{name}.tsx": "export const x = 1\n" for name in ("Toolbar", "Canvas", "Ruler")}
        | {f"internal/{name}/f{n}.go": f"package {name}\n" for name in ("mail", "store") for n in range(7)}
    )
    rooms = {room.name: room for room in repo.open().rooms()}
    assert {"mail", "store"} <= set(rooms)
    assert rooms["web"].summary.startswith("Vue app: ")
    assert rooms["web"].entry_points[:2] == ("web", "web/src/main.js")
    assert rooms["editor"].summary == "React app: canvas, ruler and toolbar."


def test_migrations_and_translations_do_not_speak_for_a_room(repo):
    repo.write(
        {f"db/migrations/{n:04}_snapshot.sql": "CREATE TABLE t (a int);\n" * 50 for n in range(9)}
        | {"db/loans.py": "def lend(): pass\n", "db/members.py": "def join(): pass\n"}
        | {f"i18n/{language}.json": {"hello": language} for language in ("de", "en", "fr")}
    )
    rooms = {room.name: room for room in repo.open().rooms()}
    assert rooms["db"].summary == "Data access: loans and members."
    assert rooms["migrations"].summary == "Database migrations, in 9 files."
    assert rooms["db"].entry_points == ("db", "db/loans.py", "db/members.py")
    assert rooms["i18n"].summary == "Translations into 3 languages."
    assert rooms["i18n"].entry_points == ("i18n", "i18n/en.json")


def test_a_file_given_to_a_room_leaves_the_entry_points_of_the_room_around_it(shop):
    palace = shop.open()
    palace.init()
    assert "auth/tokens.py" in palace.room("auth").entry_points
    palace.add_entry_point("docs", "auth/tokens.py")
    assert palace.why("auth/tokens.py").room == "docs"
    assert palace.room("auth").entry_points[0] == "auth"


def closed(required, **properties):
    """An object that has the boilerplate and only these keys: the original tool accepts nothing else."""
    text = {"type": "string", "minLength": 1}
    provenance = {"type": "object", "required": ["createdBy", "createdAt"]}
    common = {"schemaVersion": {"const": "1.0.0"}, "kind": text, "provenance": provenance}
    known = common | dict.fromkeys(required, text) | properties
    return {"required": [*common, *required], "properties": known, "additionalProperties": False}


def test_init_writes_strict_files_that_keep_every_file_in_its_room(shop):
    palace = shop.open()
    before = palace.files()
    written = palace.init()
    some = {"type": "array", "minItems": 1}
    formats = {
        "palace/config": closed(["project"], project={"required": ["name"]}, defaultRoom={}, guardrails={}),
        "palace/room": closed(["name", "summary", "entryPoints"], entryPoints=some),
        "palace/playbook": closed(
            ["name", "summary", "rooms"], rooms=some, requiredEvidence={}, verification={}
        ),
        "palace/project-profile": closed(["projectRoot", "capabilities"], capabilities={}, languages={}),
    }
    documents = [json.loads(shop.read(path)) for path in written]
    for document in documents:
        jsonschema.validate(document, formats[document["kind"]])
    assert {document["kind"] for document in documents} == set(formats)
    assert [file.room for file in palace.files()] == [file.room for file in before]
    assert palace.lint() == ()
    assert sorted(shop.git("ls-files", "-o", "--exclude-standard").split()) == sorted(written)


def test_init_keeps_edits_and_force_keeps_the_guardrails(shop):
    palace = shop.write(
        {".palace/palace.jsonc": '{\n  // no\n  "guardrails": {"doNotTouchGlobs": ["x"]}\n}'}
    ).open()
    palace.init()
    shop.edit(".palace/rooms/auth.jsonc", "Logging in", "Mine")
    assert palace.init() == ()
    assert palace.room("auth").summary.startswith("Mine")
    palace.init(force=True)
    assert palace.room("auth").summary.startswith("Logging in")
    assert '// no\n  "guardrails": {"doNotTouchGlobs": ["x"]}' in shop.read(".palace/palace.jsonc")


def test_creating_a_room_keeps_the_derived_ones(shop):
    palace = shop.open()
    assert palace.create_room("refunds", ["billing/refund.py"]).files == 1
    assert [room.name for room in palace.rooms()] == [
        "auth",
        "billing",
        "docs",
        "overview",
        "refunds",
        "tests",
    ]
    for name, entries in (
        ("auth", ["auth"]),
        ("../x", ["auth"]),
        ("new", ["missing"]),
        ("new", ["../"]),
        ("new", []),
    ):
        with pytest.raises(InputError):
            palace.create_room(name, entries)


def test_editing_entry_points_keeps_comments_and_the_last_one(shop):
    text = '{\r\n  // ours\r\n  "entryPoints": ["./auth/login.py"]\r\n}\r\n'
    palace = with_rooms(shop, auth=text)
    assert palace.add_entry_point("auth", "auth/tokens.py").entry_points == (
        "auth/login.py",
        "auth/tokens.py",
    )
    palace.remove_entry_point("auth", "auth/tokens.py")
    assert (shop.root / ".palace/rooms/auth.jsonc").read_bytes() == text.encode()
    with pytest.raises(InputError, match="last entry point"):
        palace.remove_entry_point("auth", "auth/login.py")


def test_playbooks_are_read_with_steps_in_either_form(shop):
    steps = ["Read", {"name": "Change", "description": "carefully"}]
    checks = [{"name": "tests", "expectation": "pass"}, "lint"]
    palace = shop.write({".palace/playbooks/fix.jsonc": {"steps": steps, "verification": checks}}).open()
    playbook = palace.playbook("fix")
    assert playbook.steps == ("Read", "Change: carefully")
    assert playbook.checks == (("tests", "pass"), ("lint", ""))


def test_lint_finds_dead_entry_points_unknown_rooms_and_misspelt_guardrails(shop):
    shop.write(
        {
            ".palace/palace.jsonc": {"guardrails": {"doNotTouchGlob": []}},
            ".palace/playbooks/p.jsonc": {"rooms": ["auht"]},
        }
    )
    problems = with_rooms(shop, auth={"entryPoints": ["auth", "gone.py", "../out"]}).lint()
    assert [str(problem) for problem in problems] == [
        ".palace/palace.jsonc:3: doNotTouchGlob is not a guardrail. Did you mean doNotTouchGlobs?",
        ".palace/rooms/auth.jsonc:4: entry point gone.py does not exist",
        ".palace/rooms/auth.jsonc:5: entry point ../out is outside the workspace. Use a path inside it.",
        ".palace/playbooks/p.jsonc:3: there is no room named auht. Did you mean auth?",
    ]


def test_a_summary_is_neither_a_list_of_steps_nor_of_tests(repo):
    steps = "1. Fetch the packages\n2. Run the server\n"
    repo.write({"web/README.md": steps, "web/gzip.go": "package web\n" * 9, "web/gzip_test.go": "\n" * 900})
    assert repo.open().room("web").summary == "Go code: gzip."


def test_lint_says_that_a_glob_cannot_be_negated(shop):
    shop.write({".palace/palace.jsonc": {"guardrails": {"readOnlyGlobs": ["auth", "!auth/login.py"]}}})
    problems = with_rooms(shop, auth={"entryPoints": ["auth"], "includeGlobs": ["!docs"]}).lint()
    assert [str(problem).partition(" makes no exception")[0] for problem in problems] == [
        ".palace/palace.jsonc:5: !auth/login.py",
        ".palace/rooms/auth.jsonc:6: !docs",
    ]
