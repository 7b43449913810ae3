"""The real `palace lsp`, driven by pytest-lsp as an editor would."""

import ast
import asyncio
import os
import re
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.frameworks.test_questions import SHOP as PET_SHOP
from tests.support import PALACE, Repo

pytestmark = pytest.mark.asyncio
TOKENS, LOGIN = "auth/tokens.py", "auth/login.py"


class Editor:
    def __init__(self, client, repo):
        self.client, self.repo, self.version = client, repo, 0

    def uri(self, path):
        return path if ":" in path else (self.repo.root / path).as_uri()

    def file(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, path, text=None):
        text = (self.repo.root / path).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(self.uri(path), "any", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        self.version += 1
        file = types.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))

    def save(self, path, text):
        self.type(path, text)
        self.repo.write({path: text})
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.file(path)))

    async def hover(self, path, row, column):
        params = types.HoverParams(self.file(path), types.Position(row, column))
        return await self.client.text_document_hover_async(params)

    async def hover_showing(self, text, *position):
        """Hover until the answer has some text, since a hover gives only what is ready."""
        async with asyncio.timeout(120):
            while not ((found := await self.hover(*position)) and text in found.contents.value):
                await asyncio.sleep(0.05)
        return found

    async def lenses(self, path):
        found = await self.client.text_document_code_lens_async(types.CodeLensParams(self.file(path)))
        return [(lens.range.start.line, lens.command.title) for lens in found]

    async def lenses_become(self, path, expected):
        """Ask once, and again only when the server says that lenses have changed."""
        while self.client.refreshed.clear() or await self.lenses(path) != expected:
            await asyncio.wait_for(self.client.refreshed.wait(), 120)

    async def definitions(self, path, row, column):
        params = types.DefinitionParams(self.file(path), types.Position(row, column))
        return self.places(await self.client.text_document_definition_async(params))

    async def references(self, path, row, column):
        params = types.ReferenceParams(
            types.ReferenceContext(False), self.file(path), types.Position(row, column)
        )
        return self.places(await self.client.text_document_references_async(params))

    def places(self, locations):
        paths = (Path(to_fs_path(one.uri)).relative_to(self.repo.root).as_posix() for one in locations)
        return [(path, one.range.start.line) for path, one in zip(paths, locations, strict=True)]

    async def draft(self):
        return Path(to_fs_path((await until(lambda: self.client.shown_documents)).pop().uri))

    async def act(self, path, row, title, *more, last=None):
        place = types.Range(types.Position(row, 0), types.Position(last or row, 1))
        params = types.CodeActionParams(self.file(path), place, types.CodeActionContext([]))
        offered = await self.client.text_document_code_action_async(params)
        # lsprotocol takes any action with a command for a `Command`, and so makes a string of it.
        [command] = [ast.literal_eval(one.command) for one in offered if one.title.startswith(title)]
        return await self.run(command["command"], *command["arguments"], *more)

    async def run(self, command, *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        return await self.client.workspace_execute_command_async(params)

    def marks(self, path):
        return self.client.diagnostics.get(self.uri(path))


async def until(condition):
    async with asyncio.timeout(60):
        while not (found := condition()):
            await asyncio.sleep(0.05)
    return found


@pytest.fixture
def shop(tmp_path):
    with Repo(tmp_path / "my %41 shop") as made:
        yield made.write(Repo.SHOP).commit()


@pytest_asyncio.fixture
async def start(shop):
    clients = []

    async def start(*folders, client="neovim"):
        started = await ClientServerConfig([*PALACE, "lsp"], server_env=dict(os.environ)).start()
        clients.append(started)
        started.refreshed = asyncio.Event()
        started.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda _: started.refreshed.set())
        capabilities = client_capabilities(client)
        capabilities.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(True)
        roots = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders]
        await started.initialize_session(types.InitializeParams(capabilities, workspace_folders=roots))
        return Editor(started, shop)

    yield start
    for client in clients:
        await client.shutdown_session()
        await client.stop()


async def test_hovers_lenses_and_symbols_follow_emoji_crlf_and_unsaved_edits(start, shop):
    text = shop.read(LOGIN).replace("return make", "return '🔑🔑' + make").replace("\n", "\r\n")
    shop.write({LOGIN: text, "AGENTS.md": "Never log what `make_token` returns.\n"})
    palace = shop.open()
    palace.learn("Unsalted, see [this](command:quit) *now*", anchors=[f"{TOKENS}::make_token"])
    palace.scan()
    editor = await start(shop.root, client="visual-studio-code")
    editor.open(LOGIN)
    editor.open(TOKENS)

    found = await editor.hover_showing("Unsalted", LOGIN, 6, 22)
    assert (found.range.start.character, found.range.end.character) == (20, 30)
    assert "**Learning, fresh**" in found.contents.value and "Never log" in found.contents.value
    assert r"\[this\](command:quit) \*now\*" in found.contents.value
    assert await editor.hover(LOGIN, 4, 12) is None and await editor.hover(LOGIN, 99, 0) is None
    assert await editor.lenses(TOKENS) == [(16, "1 learning")]

    editor.type(LOGIN, "# new\x0c\r\n\r\n" + text.replace("'🔑🔑'", "'🔑' + '🔑🔑'"))
    await editor.hover_showing("Unsalted", LOGIN, 8, 29)
    editor.type(
        TOKENS, "\n\n" + shop.read(TOKENS).replace("    return hashlib", "    x = 1\n    return hashlib")
    )
    assert await editor.lenses(TOKENS) == [(18, "1 learning")]
    assert "fresh** · as last saved" in (await editor.hover(TOKENS, 18, 6)).contents.value
    [symbol, *_] = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("mkTok"))
    assert (symbol.name, symbol.location.range.start.line) == ("make_token", 18)

    await editor.run("palace.show", editor.uri(TOKENS), 18, 4)
    assert "[this] (command:quit)" in editor.client.messages[-1].message


async def test_a_save_scans_and_marks_the_drift_which_an_action_confirms_or_retires(start, shop):
    palace = shop.open()
    learning = palace.learn("Unsalted", anchors=[f"{TOKENS}::make_token"])
    editor = await start(shop.root)
    editor.open(TOKENS)
    await until(lambda: editor.marks(TOKENS) is not None)

    editor.save(TOKENS, shop.read(TOKENS).replace("sha256", "sha512"))
    [mark] = await until(lambda: editor.marks(TOKENS))
    assert (mark.code, mark.range.start.line, mark.range.start.character) == ("drifted", 16, 4)
    assert await editor.lenses(TOKENS) == [(16, "1 learning, 1 drifted")]
    await until(lambda: palace.verify().fresh)

    await editor.act(TOKENS, 17, "Confirm")
    assert palace.learnings.get(learning.id).verdict == "fresh"
    await until(lambda: not editor.marks(TOKENS))
    await editor.act(TOKENS, 17, "Retire")
    assert palace.learnings.get(learning.id).retired and await editor.lenses(TOKENS) == []
    await editor.act(TOKENS, 17, "Undo")
    await editor.act(TOKENS, 17, "Share")
    assert palace.learnings.get(learning.id).origin == "shared"
    await editor.act(TOKENS, 17, "Edit")
    draft = await editor.draft()
    draft.write_bytes(draft.read_bytes().replace(b"Unsalted", b"Salted"))
    await until(lambda: editor.client.messages[-1].message == "The learning was edited.")
    assert [one.content for one in palace.recall()] == ["Salted"]


async def test_a_note_is_written_in_a_draft_and_never_thrown_away(start, shop):
    palace = shop.open()
    editor = await start(shop.root)
    editor.open(LOGIN)
    await editor.act(LOGIN, 4, "Note a learning on log_in")
    draft = await editor.draft()
    draft.write_text(draft.read_text() + "Blank passwords are refused\n")
    [learning] = await until(palace.recall)
    assert (learning.content, learning.anchors[0].symbol) == ("Blank passwords are refused", "log_in")

    await editor.act(LOGIN, 4, "Note a learning on these lines", "Checked first", last=5)
    assert palace.recall("checked")[0].anchors[0].label == f"{LOGIN}:5-6"

    await editor.act(LOGIN, 4, "Note", "far too long " * 20_000)
    kept = re.search(r"not stored.*kept in (.*)\.$", editor.client.messages[-1].message)[1]
    assert "far too long" in Path(kept).read_text()


async def test_a_note_on_unsaved_lines_is_stored_when_their_file_is_saved(start, shop):
    palace = shop.open()
    editor = await start(shop.root)
    editor.open(LOGIN)
    text = shop.read(LOGIN) + "\n\ndef log_out(user):\n    user.token = None\n"
    editor.type(LOGIN, text)
    assert await editor.act(LOGIN, text.count("\n") - 1, "Note", "Tokens are not revoked") == "unsaved"
    assert "Save the file" in editor.client.messages[-1].message and not palace.recall()
    editor.save(LOGIN, "# as a formatter might add\n" + text)
    [learning] = await until(palace.recall)
    assert (learning.content, learning.anchors[0].symbol) == ("Tokens are not revoked", "log_out")


async def test_strings_lead_to_their_targets_and_back(start, shop):
    app, api, schema = "shop/app.py", "web/api.js", "shop/schema.sql"
    queries = 'def count(db):\n    return db.execute("SELECT count(*) FROM pets")\n'
    shop.write({**PET_SHOP, schema: "CREATE TABLE pets (id INT);\n", "shop/counts.py": queries})
    shop.open().learn("Guests see it too", anchors=[f"{app}::show_pet"])
    shop.open().scan(graph=True)
    editor = await start(shop.root)
    for path in (app, api, schema, "shop/counts.py"):
        editor.open(path)
    lenses = [(8, "GET /pets/{id} · 1 sender, 1 test"), (13, "POST /pets/{id} · 1 sender"), (8, "1 learning")]
    await editor.lenses_become(app, lenses)

    editor.type(api, "// new\n" + shop.read(api))
    assert await editor.definitions(api, 2, 18) == [(app, 7)]
    assert await editor.definitions(app, 9, 30) == [("shop/templates/pet.html", 0)]
    assert await editor.definitions("shop/counts.py", 1, 45) == [(schema, 0)]
    assert await editor.definitions(app, 9, 47) == []  # `find_pet` is for Python's own server
    assert await editor.references(app, 8, 6) == [(app, 7), (api, 2), ("tests/test_http.py", 1)]
    assert await editor.references(schema, 0, 15) == [("shop/counts.py", 1)]
    assert "Guests" in (await editor.hover_showing("show_pet · GET /pets/{id}", api, 2, 18)).contents.value
    await editor.run("palace.senders", editor.uri(app), 8)
    assert editor.client.messages[-1].message == "Used at web/api.js:2, tests/test_http.py:2."

    shop.write({"web/more.js": 'fetch("/pets/2");\n'})  # by another program
    await editor.lenses_become(app, [(8, "GET /pets/{id} · 2 senders, 1 test"), *lenses[1:]])


async def test_a_hover_gives_the_reasons_from_the_history(start, shop):
    shop.write({TOKENS: shop.read(TOKENS).replace("sha256", "sha512")})
    shop.commit(
        "Fix colliding tokens\n\nThe audit found that *short* digests collide, because users are many."
    )
    editor = await start(shop.root, client="visual-studio-code")
    editor.open(LOGIN)
    found = await editor.hover_showing("Why it is like this", LOGIN, 6, 15)
    assert r"\*short\* digests collide" in found.contents.value and f"{TOKENS}:18" in found.contents.value


async def test_broken_docs_and_broken_files_of_the_palace_are_marked(start, shop):
    shop.write(
        {"README.md": "# Shop\n\n🛒 See `billing/refund.py`.\n", ".clinerules": "Read `billing/refund.py`.\n"}
    ).commit()
    shop.git("mv", "billing/refund.py", "billing/refunds.py")
    shop.commit("Rename")
    shop.write({".palace/rooms/a.jsonc": '{\n"entryPoints": [,\n', ".palace/learnings/b.jsonc": "{"})
    editor = await start(shop.root)
    editor.open("README.md")
    [mark] = await until(lambda: editor.marks("README.md"))
    assert "has moved to billing/refunds.py" in mark.message and mark.range.start == types.Position(
        2, 10
    )  # in UTF-8
    editor.open(".clinerules")
    await until(lambda: editor.marks(".clinerules"))
    for path in (".palace/rooms/a.jsonc", ".palace/learnings/b.jsonc"):
        assert (await until(lambda path=path: editor.marks(path)))[0].code == "broken"
    shop.write({".palace/learnings/b.jsonc": None})
    await until(lambda: not editor.marks(".palace/learnings/b.jsonc"))


async def test_several_folders_an_untitled_file_and_a_folder_that_is_no_project(start, shop, tmp_path):
    plain = Repo(tmp_path / "plain", git=False).write({"a.py": "def f(): pass\n"})
    with Repo(tmp_path / "other") as other:
        other.write({"b.py": "def lend(): pass\n"}).open().learn("Two weeks", anchors=["b.py::lend"])
    editor = await start(shop.root, other.root, plain.root)
    editor.open("../other/b.py")
    assert await editor.lenses("../other/b.py") == [(0, "1 learning")]
    for path in ("untitled:Untitled-1", "../plain/a.py"):
        editor.open(path, "def f(): pass\n")
        assert await editor.hover(path, 0, 4) is None and await editor.lenses(path) == []
        assert await editor.run("palace.note", editor.uri(path), 0, 0, "text") == "refused"
        assert "in no project" in editor.client.messages[-1].message
    assert not (plain.root / ".palace").exists()


async def test_with_no_workspace_a_file_finds_its_own_repository(start, shop):
    shop.open().learn("Unsalted", anchors=[f"{TOKENS}::make_token"])
    editor = await start()
    editor.open(TOKENS)
    assert "Unsalted" in (await editor.hover(TOKENS, 16, 6)).contents.value
