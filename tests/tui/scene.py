"""A shop in which people and agents have been at work."""

NOON = 1_700_049_600.0

FRESH = "An empty password is refused before any token is made."
DRIFTED = "Tokens are only ever replaced under the lock."
ORPHANED = "Refunds keep the card of their charge."
UNANCHORED = "We deploy on Tuesdays, never before a holiday."

ROOMS = {
    "auth": ("Logging in, and the tokens that prove it.", ["auth", "auth/tokens.py"]),
    "billing": ("Card charges and refunds.", ["billing"]),
    "docs": ("How to run the shop.", ["docs", "README.md"]),
    "tests": ("The test suite.", ["tests"]),
}

PETS = {
    "app.py": """\
from flask import Flask, render_template, request

from store import save_name

app = Flask(__name__)


@app.get("/pets/<int:number>")
def show_pet(number):
    return render_template("pet.html", number=number)


@app.post("/pets/<int:number>/name")
def rename_pet(number):
    save_name(app.db, number, request.form["name"])
""",
    "store.py": """\
def save_name(db, number, name):
    db.execute("UPDATE pets SET name = ? WHERE id = ?", (name, number))
""",
    "schema.sql": "CREATE TABLE pets (id INTEGER, name TEXT);\n",
    "templates/pet.html": """\
<form method="post" action="/pets/{{ number }}/name">
  <button>{{ t("pet.rename") }}</button>
</form>
""",
    "locales/en.json": '{\n  "pet": {\n    "rename": "Give it another name"\n  }\n}\n',
}


def furnish(shop, clock):
    for name, (summary, entries) in ROOMS.items():
        shop.write(
            {f".palace/rooms/{name}.jsonc": {"name": name, "summary": summary, "entryPoints": entries}}
        )
    palace = shop.palace = getattr(shop, "palace", None) or shop.open(max_wait=2)
    palace.scan()

    def work(agent, goal, minutes_ago, *steps):
        clock[0] = NOON - 60 * minutes_ago
        session = palace.sessions.start(agent, goal).id
        for kind, target, *anchors in steps:
            clock[0] += 120
            if kind == "learning":
                palace.learn(target, anchors=anchors, session=session)
            else:
                palace.sessions.log(session, kind, target)
        return session

    earlier = work(
        "codex",
        "Refund part of a charge",
        200,
        ("file_edit", "billing/refund.py"),
        ("learning", ORPHANED, "billing/refund.py::refund_charge"),
        ("learning", UNANCHORED),
    )
    palace.sessions.end(earlier, "Partial refunds work.")
    work(
        "claude",
        "Rotate tokens on refresh",
        30,
        ("search", "refresh token"),
        ("file_read", "auth/login.py"),
        ("learning", FRESH, "auth/login.py::log_in"),
        ("file_edit", "auth/tokens.py"),
        ("learning", DRIFTED, "auth/tokens.py::TokenStore.refresh_token"),
        ("file_edit", "auth/tokens.py"),
    )
    clock[0] = NOON
    shop.edit("auth/tokens.py", "        with self.lock:\n            session", "        session")
    return shop.write(
        {"billing/refund.py": "def give_back(payment, share):\n    raise NotImplementedError\n"}
    )


def learning(repo, content):
    return next(one for one in repo.palace.recall(everything=True, limit=None) if one.content == content)
