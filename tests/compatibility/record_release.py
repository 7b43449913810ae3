"""Record what this release offers and stores, for every later release to be tested against.

    python -m tests.compatibility.record_release NAME

`releases/NAME.txt` gets what the manual shows and no earlier release offered. `releases/NAME.tar.gz` gets a
workspace with every kind of learning and anchor, and what this release says of it. A line leaves the first
only with an upgrade step in the changelog, and the second is never edited.
"""

import dataclasses
import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.compatibility.surface import documented, surface
from tests.support import Repo

TOP = Path(__file__).parents[2]
RELEASES = Path(__file__).with_name("releases")
FILES = {
    "config.yml": "service:\n  port: 80\n  host: shop\n\nworkers: 4\n",
    "queries.sql": "-- name: open-orders\nSELECT *\nFROM orders\nWHERE open;\n\nDELETE FROM carts;\n",
    "web/Cart.vue": "<script setup>\nfunction emptyCart() {\n  items.length = 0\n}\n</script>\n",
    "web/api.ts": "export const orders = router({\n  list: procedure.query(() => []),\n})\n",
    "web/state.rs": "pub enum Door {\n    Ajar,\n    Bolted,\n}\n",
    "web/audio.cpp": "namespace audio {\nint start() { return 1; }\n}\n",
    "billing/tax.py": "def compute_tax(cents):\n    rate = 20\n    return cents * rate // 100\n",
    "web/limits.py": 'MOST = 3\nTTL = {"page": 5, "feed": 7}\nPASSWORD = "hunter2hunter2"\n',
    "web/retry.py": "from web.limits import MOST, TTL\n\n\ndef retry():\n    return MOST\n\n\n"
    'def expire():\n    return TTL["page"]\n',
    "web/level.go": "package web\n\nconst (\n\tLow = iota\n\tHigh\n)\n\nfunc Top() int { return High }\n",
    "web/urls.py": "from django.urls import path\nfrom web import views\n\n"
    'urlpatterns = [\n    path("pets/", views.pets),\n]\n',
    "web/views.py": "def pets(request):\n    return 1\n",
    "site/package.json": '{"dependencies": {"next": "15"}}\n',
    "site/app/cats/route.ts": "export function GET() {\n  return Response.json([])\n}\n",
    "site/sizes.js": "export default {\n  page: 20,\n}\n",
    "site/paging.js": "import sizes from './sizes'\n\nexport function pageSize() {\n  return sizes.page\n}\n",
}
ANCHORS = {
    "a method": ["auth/tokens.py::refresh_token"],
    "a class": ["TokenStore"],
    "a line in a function": ["auth/login.py:5"],
    "a whole file": ["billing/charge.py"],
    "a heading": ["docs/deploying.md:1"],
    "a passage of YAML": ["config.yml:2"],
    "a range of SQL": ["queries.sql:2-4"],
    "a passage of a component": ["web/Cart.vue:3"],
    "a router": ["web/api.ts:2"],
    "an enum": ["web/state.rs:3"],
    "a function in a namespace": ["web/audio.cpp:2"],
    "two places": ["make_token", "log_in"],
    "code that will change": ["charge_card"],
    "code that will go": ["refund_charge"],
    "code that will move": ["compute_tax"],
    "code whose constant will change": ["retry"],
    "code that reads an entry of a table": ["expire"],
    "code that reads a counted constant": ["Top"],
    "a masked value": ["web/limits.py::PASSWORD"],
    "a request": ["GET /pets/"],
    "a request whose URL is its file's path": ["GET /cats"],
    "code that reads a default export": ["pageSize"],
    "a folder": ["docs"],
    "nothing in particular": [],
}


def remember(repo):
    palace = repo.write(Repo.SHOP | FILES).commit().open()
    palace.init()
    session = palace.sessions.start("agent", "tidy the shop").id
    palace.sessions.log(session, "search", "where are tokens made", outcome="success")
    for about, anchors in ANCHORS.items():
        palace.learn(f"Private, on {about}", anchors=anchors, session=session)
        palace.learnings.share(palace.learn(f"Shared, on {about}", anchors=anchors, kind="decision").id)
    palace.learn("Scoped to a room: расчёт 用户", scope="room", path="billing", kind="idea", confidence=0.3)
    palace.learnings.retire(palace.learn("Retired", anchors=["log_in"]).id)
    palace.learnings.retire(palace.learnings.share(palace.learn("Shared and retired").id).id)
    palace.learnings.forget(palace.learn("Forgotten").id)
    palace.corridors.promote(palace.learn("Personal").id)
    twice = palace.learn("Confirmed for two versions", anchors=["test_login_gives_a_token"]).id
    repo.edit("tests/test_login.py", "'user'", "'admin'").edit("billing/charge.py", "cents}", "cents + 1}")
    repo.write({"billing/refund.py": None, "billing/tax.py": None, "tax.py": FILES["billing/tax.py"]})
    repo.edit("web/limits.py", "MOST = 3", "MOST = 30").edit("web/limits.py", ": 7", ": 8")
    palace.learnings.confirm(twice)
    palace.sessions.end(session, "tidied")
    return palace


def contents(palace):
    """All that a workspace remembers, as JSON holds it."""
    learnings = sorted(palace.recall(everything=True, limit=None), key=lambda found: (found.id, found.origin))
    sessions = [palace.sessions.get(session.id) for session in palace.sessions.list()]
    records = {"learnings": learnings, "sessions": sessions, "playbooks": palace.playbooks()}
    return json.loads(json.dumps(records, default=dataclasses.asdict))


def released():
    """The lines of every release's record."""
    return {line for path in RELEASES.glob("*.txt") for line in path.read_text("utf-8").splitlines()}


def main(name):
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        (top / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
        os.environ.update(HOME=scratch, PALACE_HOME=str(top / "home"))
        with Repo(top / "project") as repo:
            palace = remember(repo)
            (top / "expected.json").write_text(json.dumps(contents(palace), indent=1))
            (top / "export.json").write_text(palace.learnings.export(), encoding="utf-8")
        # This file lists where the workspace has been, and the archive should hold no real path.
        (top / "project/.git/palace/homes").write_text("/project\n")
        with tarfile.open(RELEASES / f"{name}.tar.gz", "w:gz") as archive:
            for part in ("expected.json", "export.json", "home", "project", "project/.git/palace"):
                archive.add(top / part, part, filter=_without_git_and_index)
        os.environ["PALACE_HOME"] = str(top / "other-home")
        manual = [TOP / "README.md", *TOP.glob("docs/*.md")]
        pages = {page.name: page.read_text(encoding="utf-8") for page in manual}
        lines = sorted(documented(surface(Repo(top / "surface")), pages) - released())
        (RELEASES / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _without_git_and_index(member):
    member.uname = member.gname = ""
    return None if member.name in ("project/.git", "project/.palace/index") else member


if __name__ == "__main__":
    main(sys.argv[1])
