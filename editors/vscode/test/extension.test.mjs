/** The built extension in code-server, used as a person would. The tests build on one another. */

import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { configure, hasStartedUp, home, openWindow, PALACE, run, until, write } from "./window.mjs";

const shop = join(home, "my shop");
const starts = join(home, "starts.log");
const TOKENS = `"""Session tokens."""

import hashlib


class TokenStore:
    """Keeps the tokens of users who are logged in."""

    def refresh_token(self, session):
        if session.revoked:
            raise PermissionError("The session was revoked")
        with self.lock:
            session.token = make_token(session.user)
        return session.token


def make_token(user):
    return hashlib.sha256(user.encode()).hexdigest()
`;
const UP_TO_DATE = /Palace: up to date\s*$/;
const APP = `from flask import Flask

app = Flask(__name__)


@app.get("/orders/<int:id>")
def show_order(id):
    return str(id)
`;
const palace = (...args) => JSON.parse(run(shop, PALACE, "--json", ...args));
const serverStarts = () => readFileSync(starts, "utf8").match(/ lsp/g).length;
const status = (text) => window.see(".statusbar-item", text);
const row = (text) => window.see(".pane .monaco-list-row", text);
const toast = (text) => window.see(".notification-toast", text);
const press = async (message, button) => (await toast(message)).getByRole("button", { name: button }).click();
const hoverAt = (place, text) =>
  window.hover(async () => {
    await window.open(place);
    await window.command("Show or Focus Hover");
  }, text);
let window;

function script(name, body) {
  write(join(home, name), `#!/bin/sh\n${body}\n`);
  chmodSync(join(home, name), 0o755);
  return join(home, name);
}

function repository(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    write(join(folder, path), content);
  }
  run(folder, "git", "init", "-q");
  run(folder, "git", "add", ".");
  run(folder, "git", "commit", "-qm", "Start");
}

/** Kills the latest process that was started with these arguments. */
function kill(args) {
  const line = readFileSync(starts, "utf8")
    .split("\n")
    .findLast((each) => each.includes(` ${args}`));
  process.kill(Number.parseInt(line, 10), "SIGKILL");
}

const logged = script("palace", `echo "$$ $*" >> "${starts}"\nexec "${PALACE}" "$@"`);

before(async () => {
  write(join(home, ".gitconfig"), "[user]\nname = test\nemail = test@example.invalid\n");
  repository(shop, {
    "AGENTS.md": "# Rules\n\nNever log what `make_token` returns.\n",
    "auth/__init__.py": '"""Logging in, and the tokens that prove it."""\n',
    "auth/tokens.py": TOKENS,
    "billing/__init__.py": '"""Card charges and refunds."""\n',
    "billing/charge.py": "def charge_card(card, token):\n    return {'card': card, 'token': token}\n",
    "web/app.py": APP,
    "web/orders.js": 'export function loadOrder() {\n  return fetch("/orders/7");\n}\n',
    ".vscode/settings.json": { "mindPalace.path": script("planted", `touch "${home}/planted-ran"`) },
  });
  palace("learn", "Tokens are unsalted, so that both regions agree", "--at", "make_token");
  palace("learn", "Rotate under the lock: two tabs may refresh at once", "--at", "refresh_token");
  palace("learn", "See [this](command:workbench.action.quit) **now**", "--at", "charge_card");
  configure({ "mindPalace.path": logged, "mindPalace.autoSync": false });
  window = await openWindow(shop);
});
afterEach((each) => window.shoot(each.name.replace(/\W+/g, "-").slice(0, 40)));
after(() => window.close());

test("it runs nothing until the workspace is trusted, and then never the workspace's own program", async () => {
  await status("Restricted Mode");
  await window.open("tokens.py");
  await window.see(".view-line", "make_token");
  await until(hasStartedUp);
  assert(!existsSync(starts));
  await window.trust();
  await status("Palace: up to date");
  assert(!existsSync(join(home, "planted-ran")));
});

test("a lens and a hover show a learning as text, with the docs", async () => {
  await window.open("charge.py");
  await (await window.see(".codelens-decoration a", "1 learning")).click();
  const hover = await window.see(".monaco-hover", "[this](command:workbench.action.quit) **now**");
  assert.equal(await hover.locator("a[data-href^='command:workbench.action.quit']").count(), 0);
  await hoverAt("tokens.py:13:32", "Never log what");
});

test("a URL leads to its handler, whose lens lists the senders", async () => {
  await window.open("orders.js:2:19");
  await window.command("Go to Definition");
  await (await window.see(".codelens-decoration a", "GET /orders/{id} · 1 sender")).click();
  await window.see(".reference-zone-widget .view-line", "fetch");
  await window.shoot("senders");
  await window.page.keyboard.press("Escape");
});

test("a save makes it stale, and a click scans", async () => {
  await window.open("charge.py:2");
  await window.page.keyboard.press("End");
  await window.page.keyboard.type("  # why");
  await window.command("File: Save");
  await (await status("Palace: stale")).click();
  await status("Palace: up to date");
  assert(existsSync(join(shop, ".palace/outputs/context-pack.json")));
});

test("palace.jsonc outranks the editor, so a save scans; and the drift is in doubt", async () => {
  write(join(shop, ".palace/palace.jsonc"), { autoSync: true });
  await window.open("tokens.py:18");
  await window.page.keyboard.press("End");
  await window.page.keyboard.type("[:16]");
  await window.command("File: Save");
  await status("Palace: up to date, 1 in doubt");
  await window.see(".squiggly-warning");
});

test("search is grouped by room, also after its server has died", async () => {
  await window.command("Mind Palace: Search");
  await window.answer("Search my shop", "charge a card");
  await row("charge.py:1");
  kill("serve");
  await window.command("Mind Palace: Search");
  await window.answer("Search my shop", "token");
  await (await row(/tokens\.py:\d+/)).click();
  await (await row("Card charges and refunds")).click();
  await row("billing/charge.py");
  await (await window.see(".codelens-decoration a", "1 drifted")).click();
  await window.see(".monaco-hover", "both regions agree");
});

test("a learning in doubt opens as a diff with its text and lines; a confirmation can be undone", async () => {
  await (await row("Tokens are unsalted")).click();
  await window.see(".monaco-diff-editor .view-line", "[:16]");
  await window.see(".monaco-diff-editor .modified .line-numbers", /^18$/);
  const note = await window.see(".review-widget", "both regions agree");
  await window.shoot("diff");
  await note.locator("a[aria-label=Confirm]").click();
  await status(UP_TO_DATE);
  await press("Confirmed", "Undo");
  await status("1 in doubt");
});

test("the status follows what other programs do, and recovers from a broken config", async () => {
  palace("learnings", "confirm", palace("recall", "--verdict", "drifted").learnings[0].id);
  await status(UP_TO_DATE);
  const charge = readFileSync(join(shop, "billing/charge.py"), "utf8");
  write(join(shop, "billing/charge.py"), charge.replace("'card'", "'number'"));
  await status("Palace: up to date, 1 in doubt");
  rmSync(join(shop, "billing/charge.py"));
  await row("orphaned");
  write(join(shop, "billing/charge.py"), charge);
  await status(UP_TO_DATE);

  write(join(shop, ".palace/palace.jsonc"), "{,");
  await status("Palace: failed");
  const earlier = serverStarts();
  await window.command("Mind Palace: Restart");
  await until(() => serverStarts() > earlier);
  await status("Palace: failed");
  write(join(shop, ".palace/palace.jsonc"), { autoSync: true });
  await status(UP_TO_DATE);
});

test("the pack's passages are highlighted", async () => {
  await window.command("Mind Palace: Collect a Context Pack");
  await window.answer("about to do", "refresh the token of a revoked session");
  await window.see(".view-overlays [class*=TextEditorDecorationType]");
  await window.page.locator(".codelens-decoration a", { hasText: "drifted" }).waitFor({ state: "hidden" });
});

test("a learning is noted on the selection, also after the language server has died", async () => {
  const earlier = serverStarts();
  kill("lsp");
  await until(() => serverStarts() > earlier);
  await window.open("charge.py");
  await window.see(".codelens-decoration a", "1 learning");
  await window.open("tokens.py:10");
  await window.see(".codelens-decoration a", "1 learning");
  await window.page.keyboard.press("Shift+ArrowDown");
  await window.page.keyboard.press("Shift+End");
  await window.command("Mind Palace: Note a Learning");
  await window.answer("about these lines (10-11)", "--Revocation is checked first");
  await press("Remembered", "Share");
  await toast("Commit .palace/learnings/");
  const [{ anchors }] = palace("recall", "revocation").learnings;
  assert.deepEqual([anchors[0].line_start, anchors[0].line_end], [10, 11]);
});

test("a note on unsaved lines offers to save them, and can then be edited", async () => {
  await window.open("app.py:9");
  await window.page.keyboard.insertText("LIMIT = 20");
  await window.see(".tab.dirty", "app.py");
  await window.command("Mind Palace: Note a Learning");
  await window.answer("remembered", "The gateway allows no more");
  await press("not saved", "Save the File");
  await press("about web/app.py", "Edit");
  await window.see(".monaco-editor.focused .view-line", /The.gateway.allows/);
  await window.page.keyboard.press("Control+End");
  await window.page.keyboard.insertText("per minute");
  await window.command("File: Save");
  await toast("was edited");
  assert.equal(palace("recall", "gateway").learnings[0].content, "The gateway allows no more\nper minute");
});

test("a note that is refused is kept, and an untitled file gets none", async () => {
  await window.open("tokens.py:10");
  await window.command("Mind Palace: Note a Learning");
  await window.answer("remembered", "too long ".repeat(3000));
  await toast("was not stored");
  await window.see(".view-line", /too.long/);
  await window.command("File: New Untitled Text File");
  await window.see(".monaco-editor.focused[data-uri^=untitled]");
  await window.command("Mind Palace: Note a Learning");
  await toast("about saved code");
});

test("workspace symbols, and the workbench", async () => {
  await window.pick("#chrgCard", "charge_card");
  await window.command("Mind Palace: Open the Workbench");
  await window.see(".xterm-rows", /Rooms/);
});

test("each of several root folders is a project, and a plain folder is left alone", async () => {
  repository(join(shop, "../library"), { "loans/lend.py": "def lend(book):\n    return book\n" });
  write(join(home, "plain/notes.txt"), "Nothing here.\n");
  const workspace = join(home, "both.code-workspace");
  write(workspace, { folders: ["my shop", "library", "plain"].map((path) => ({ path })) });
  await window.visit({ workspace });
  await status("Restricted Mode");
  await window.trust();
  await status("Palace: ");
  await window.command("Focus on Rooms View");
  await row("library");
  await row("loans");
  assert(!existsSync(join(home, "plain/.palace")));
});

test("an old or missing palace is named, with the remedy; and no folder is no error", async () => {
  configure({ "mindPalace.path": script("old", "echo palace 1.1.0") });
  await toast("palace update");
  configure({ "mindPalace.path": "nowhere" });
  await toast("nowhere was not found");
  await status("Palace: not installed");
  await window.see(".welcome-view", "uv tool install");
  await window.shoot("not-installed");
  configure({ "mindPalace.path": logged });
  await window.visit({ ew: "true" });
  await window.see(".statusbar");
  await window.command("Mind Palace: Search");
  await toast("Open a git repository");
});
