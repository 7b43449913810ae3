"""Every question about references crosses routes, requests and templates."""

import json
import random

import pytest

from palace_core import InputError, NotFoundError
from palace_core.syntax.application.patterns import braces
from tests.frameworks.linked import linked
from tests.support import Repo

DJANGO = {
    "site/urls.py": "from django.urls import include, path\nurlpatterns = [\n"
    '    path("api/", include("pets.urls")),\n    path("other/", include("toys.urls")),\n]\n',
    "pets/urls.py": "from django.urls import path\nfrom pets import views\nurlpatterns = [\n"
    '    path(\n        "pets/",\n        views.pets,\n    ),\n    path("other/", views.pets),\n]\n',
    "pets/views.py": "def pets(request):\n    return 1\n",
}
SPRING = """\
@RestController
@RequestMapping("/api")
public class Pets {
    @GetMapping("/pets/")
    String list() { return "all"; }
    int other;
}
"""
FASTAPI = """\
from fastapi import APIRouter
router = APIRouter(
    prefix="/api",
)
other = 1
@router.get("/pets/")
def pets(): ...
"""
SHOP = {
    "shop/app.py": """\
from flask import Flask, render_template

from shop.store import find_pet

app = Flask(__name__)


@app.get("/pets/<int:id>")
def show_pet(id):
    return render_template("pet.html", pet=find_pet(id))


@app.post("/pets/<int:id>")
def change_pet(id):
    return "done"
""",
    "shop/store.py": "def find_pet(id):\n    return id\n\n\ndef lonely():\n    pass\n",
    "shop/templates/pet.html": '<form method="post" action="/pets/{{ pet.id }}"></form>\n',
    "web/api.js": "export function loadPet(id) {\n  return fetch(`/pets/${id}`);\n}\n",
    "web/page.js": 'import { loadPet } from "./api.js";\nexport function open() {\n  return loadPet(1);\n}\n',
    "tests/test_http.py": 'def test_a_page(client):\n    assert client.get("/pets/1")\n',
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("shop")) as repo:
        yield repo.write(SHOP)


def places(uses):
    return [(use.path, use.line, use.via) for use in uses]


@pytest.mark.parametrize("pasted", ["GET /pets/7", "/pets/7", "/pets/:id", "https://shop.test/pets/7?tab=2"])
def test_a_request_is_a_location(shop, pasted):
    assert shop.open().symbol(pasted).definitions[0].symbol.name == "show_pet"


@pytest.mark.parametrize(
    ("pasted", "handler"),
    [
        ("/p%65ts/%37", "show_pet"),
        ("curl -s localhost:8000/pets/7", "show_pet"),
        ("curl -sX POST 'http://shop.test/pets/7?a=1'", "change_pet"),
        ("curl -H 'Referer: http://shop.test/' \\\n  http://shop.test/pets/7 --data-raw '{}'", "change_pet"),
    ],
)
def test_a_request_may_be_escaped_or_a_curl_command(shop, pasted, handler):
    assert shop.open().trace(pasted).steps[0].symbol == handler


def test_a_path_through_a_link_to_the_workspace_is_no_request(repo, tmp_path_factory):
    link = tmp_path_factory.mktemp("links") / "shop"
    link.symlink_to(repo.write(SHOP).commit().root, target_is_directory=True)
    palace = repo.open()
    assert len(palace.history(str(link / "shop/store.py"))) == 1
    assert palace.learn("Pages are plain.", anchors=[str(link / "web")]).anchors[0].path == "web"


def test_a_catch_all_does_not_take_the_path_of_a_missing_file(repo):
    app = 'from flask import Flask\napp = Flask(__name__)\n@app.get("/<path:p>")\ndef page(p): ...\n'
    palace = repo.write({"app.py": app}).open()
    assert palace.symbol("/any/page.html").definitions[0].symbol.name == "page"
    for path in (str(repo.root / "gone.py"), "/elsewhere/gone.py:12"):
        with pytest.raises(InputError, match=r"no indexed file|outside the workspace|Nothing is named"):
            palace.symbol(path)


def test_a_handlers_uses_are_its_registration_its_senders_and_its_tests(shop):
    for location in ("GET /pets/7", "show_pet"):
        report = shop.open().symbol(location)
        assert places(report.uses) == [("shop/app.py", 8, "route"), ("web/api.js", 2, "request")]
        assert places(report.test_uses) == [("tests/test_http.py", 2, "request")]
        assert report.routes == ("GET /pets/{id}",)


def test_a_request_that_matches_nothing_offers_the_nearest_routes(shop):
    with pytest.raises(NotFoundError, match=r"No route matches DELETE /pets/7.*GET /pets/\{id\}"):
        shop.open().symbol("DELETE /pets/7")


def test_a_catch_all_under_an_unknown_prefix_yields_to_a_route_with_words(repo):
    site = "from django.urls import path\ndef {0}(request): ...\ndef get_urls(): return [path({1!r}, {0})]\n"
    repo.write({"a.py": site.format("anything", "<path:rest>/"), "b.py": site.format("log_in", "login/")})
    assert repo.open().symbol("/staff/login/").definitions[0].symbol.name == "log_in"


SIMILAR_ROUTES = {
    "urls.py": """
        from django.urls import path

        def by_code(request): ...
        def by_name(request): ...

        urlpatterns = [
            path("ping/<int:code>/<int:status>", by_code),
            path("ping/<slug:key>/<slug:name>", by_name),
        ]
    """,
    "Web/Web.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>\n',
    "Web/Pages/Index.cshtml": "@page\n@model IndexModel\n",
    "Web/Pages/Index.cshtml.cs": "public class IndexModel : PageModel {\n  public void OnGet() {}\n}\n",
    "Web/Pages/Cart/Index.cshtml": "@page\n@model CartModel\n",
    "Web/Pages/Cart/Index.cshtml.cs": """
        public class CartModel : PageModel {
          public void OnGet() {}
          public void OnPostEmpty() {}
        }
    """,
}


def test_every_listed_pattern_leads_to_its_own_handler(repo):
    app = linked(repo, SIMILAR_ROUTES)
    listed = [line.rpartition(" ") for line in app.routes()]
    assert len(listed) == 5
    for request, _, handler in listed:
        assert app.palace.symbol(request).definitions[0].symbol.qualified == handler, request
    assert "GET [/Index] IndexModel.OnGet" in app.routes()
    assert app.handler("[/Index]") is None  # without a method, it may be markup
    assert (
        app.handler("/ping/<slug:key>/<slug:name>") == app.handler("/ping/:key/:name") == "urls.py::by_name"
    )
    assert app.handler("/ping/7/0") == app.handler("/ping/:a/:b") == "urls.py::by_code"
    assert app.handler("/ping/all/all") == "urls.py::by_name"  # a URL still gives the route that would run


def test_impact_crosses_a_request_to_callers_and_tests(shop):
    report = shop.open().impact("find_pet", depth=3)
    reached = {(caller.symbol, caller.distance, caller.via) for caller in report.callers}
    assert {("show_pet", 1, "call"), ("loadPet", 2, "request"), ("open", 3, "call")} <= reached
    assert [test.symbol for test in report.tests] == ["test_a_page"]


def test_a_template_has_its_renderers_and_their_tests(shop):
    palace = shop.open()
    assert places(palace.symbol("shop/templates/pet.html").uses) == [("shop/app.py", 10, "template")]
    assert [test.symbol for test in palace.impact("shop/templates/pet.html").tests] == ["test_a_page"]


def test_a_url_in_code_leads_to_its_handler(shop):
    [target] = shop.open().definitions_at("web/api.js", 2, 20)
    assert (target.symbol, target.via) == ("show_pet", "request")


def test_the_commands_follow_the_contract(shop):
    routes = json.loads(shop.run("routes", "--json").stdout)["routes"]
    assert [(route["method"], route["pattern"], route["senders"], route["tests"]) for route in routes] == [
        ("GET", "/pets/{id}", 1, 1),
        ("POST", "/pets/{id}", 1, 0),
    ]
    assert routes[0]["handler"] == {"path": "shop/app.py", "line": 8, "symbol": "show_pet"}
    steps = json.loads(shop.run("trace", "open", "--to", "find_pet", "--json").stdout)["steps"]
    assert [(step["symbol"], step["via"], step["depth"]) for step in steps] == [
        ("open", "", 0),
        ("loadPet", "call", 1),
        ("show_pet", "request", 2),
        ("find_pet", "call", 3),
    ]
    assert "|request|" in shop.run("trace", "open", "--format", "mermaid").stdout


def test_answers_depend_neither_on_earlier_questions_nor_on_earlier_edits(repo, tmp_path_factory):
    edits = [
        ("shop/app.py", '"/pets/<int:id>")\ndef show', '"/animals/<int:id>")\ndef show'),
        ("shop/app.py", "from flask", "\n\nfrom flask"),
        ("shop/app.py", "pet.html", "other.html"),
        ("web/api.js", "/pets/", "/animals/"),
    ]
    names = ["lonely", "find_pet", "loadPet", "show_pet", "change_pet", "shop/templates/pet.html"]
    chance, files = random.Random(1), dict(SHOP)
    palace = repo.write(files).open()

    def answers(of, order):
        reports = {name: of.symbol(name) for name in order}
        return {
            name: (found.uses, found.test_uses, found.calls, found.unlinked)
            for name, found in reports.items()
        }

    for path, old, new in chance.sample(edits, len(edits)):
        files[path] = files[path].replace(old, new)
        repo.write({path: files[path]})
        warm = answers(palace, chance.sample(names, len(names)))
    with Repo(tmp_path_factory.mktemp("fresh")) as fresh:
        assert answers(fresh.write(files).open(), names) == warm


def test_the_routes_of_tests_come_back_after_a_question_that_did_without_them(repo):
    own_app = 'from flask import Flask\napp = Flask("t")\n@app.get("/only/here")\ndef only_here(): ...\n'
    sender = 'def test_it(client):\n    client.get("/only/here")\n'
    palace = repo.write(SHOP | {"tests/apps.py": own_app, "tests/test_own.py": sender}).open()
    palace.scan(graph=True)
    repo.write({"shop/app.py": "\n" + SHOP["shop/app.py"]})
    assert palace.symbol("lonely").uses == ()
    assert places(palace.symbol("only_here").test_uses)[-1] == ("tests/test_own.py", 2, "request")
    assert palace.symbol("GET /pets/7").definitions[0].symbol.line_start == 9


def test_a_learning_on_a_route_drifts_with_its_handler_and_with_its_registration(repo):
    urls = 'from django.urls import path\nimport views\nurlpatterns = [\n    path("pets/", views.pets),\n]\n'
    palace = repo.write({"urls.py": urls, "views.py": "def pets(request):\n    return 1\n"}).open()
    learning = palace.learn("Pages are counted from one", anchors=["GET /pets/"])
    assert [(anchor.path, anchor.symbol) for anchor in learning.anchors][:1] == [("views.py", "pets")]
    assert [found.id for found in palace.recall(at="/pets/")] == [learning.id]
    repo.edit("urls.py", "pets/", "animals/")
    assert palace.learnings.get(learning.id).verdict == "drifted"
    with pytest.raises(NotFoundError, match="No route matches"):
        palace.learn("Nowhere", anchors=["/pets/"])


@pytest.mark.parametrize(
    ("line", "spot", "leads"),
    [
        ('fetch("/pets/1").then(show);', "pets", True),
        ('fetch("/pets/1").then(show);', "then", False),
        ('fetch("/pets/1", { mode: "cors" });', "cors", False),
        ("fetch(`/pets/${7}`);", "`)", True),
    ],
)
def test_only_the_string_itself_leads_to_its_target(repo, line, spot, leads):
    palace = repo.write({**SHOP, "web/api.js": f"{line}\n"}).open()
    found = palace.definitions_at("web/api.js", 1, line.index(spot) + 1)
    assert [use.symbol for use in found] == (["show_pet"] if leads else [])


def test_the_uses_by_string_are_found_from_either_end(shop):
    palace = shop.open()
    senders = [
        ("shop/app.py", 8, "route"),
        ("web/api.js", 2, "request"),
        ("tests/test_http.py", 2, "request"),
    ]
    for position in (
        ("shop/app.py", 9, 6),
        ("shop/app.py", 8, 12),
        ("shop/app.py", 8),
        ("web/api.js", 2, 18),
    ):
        assert places(palace.string_uses_at(*position)) == senders, position
    assert places(palace.string_uses_at("shop/templates/pet.html", 1, 1)) == [("shop/app.py", 10, "template")]
    assert palace.string_uses_at("shop/app.py", 10, 56) == palace.string_uses_at("shop/store.py", 1, 6) == ()


def test_a_trace_from_a_label_follows_the_control_that_it_is_on(repo):
    page = """\
<form action="/pets/1" method="post">
  <h4>Rename your pet</h4>
  <button>Save</button>
</form>
<div hx-get="/pets/1">Show the pet</div>
"""
    palace = repo.write(SHOP | {"shop/templates/pet.html": page}).open()

    def handlers(label):
        return [step.symbol for step in palace.trace(label).steps if step.via == "request"][:2]

    assert handlers("Rename your pet") == ["change_pet"]
    assert handlers("Show the pet")[0] == "show_pet"
    assert "show_pet" in [step.symbol for step in palace.trace("Rename your pet", up=True).steps]


@pytest.mark.parametrize(
    ("written", "read"),
    [("/a/{n:int(min=1)}", "/a/{n}"), ("/a/{n:range(1,5)?}", "/a[/{n}]"), ("/a/{n:int=1}", "/a[/{n}]")],
)
def test_an_equals_sign_among_a_types_arguments_is_no_default(written, read):
    assert braces(written).path == read


@pytest.mark.parametrize(
    ("files", "path", "old", "new"),
    [
        (DJANGO, "pets/urls.py", '"pets/"', '"animals/"'),
        (DJANGO, "site/urls.py", '"api/"', '"v2/"'),
        ({"Pets.java": SPRING}, "Pets.java", '"/api"', '"/v2"'),
        ({"pets.py": FASTAPI}, "pets.py", '"/api"', '"/v2"'),
    ],
)
def test_a_learning_on_a_route_drifts_with_every_part_of_its_url(repo, files, path, old, new):
    palace = repo.write(files).open()
    note = palace.learn("Pages are counted from one", anchors=["GET /api/pets/"]).id
    repo.edit(path, "other", "another")
    assert palace.learnings.get(note).verdict == "fresh"
    repo.edit(path, old, new)
    assert palace.learnings.get(note).verdict == "drifted"


def test_a_learning_on_a_route_drifts_when_the_file_that_gives_its_url_moves(repo):
    page = 'import { load } from "./a";\nexport default function Pets() {\n  return load(pets, owners);\n}\n'
    palace = repo.write({"package.json": {"dependencies": {"next": "15"}}, "app/pets/page.tsx": page}).open()
    on_route, on_code = (palace.learn(f"On {at}", anchors=[at]).id for at in ("GET /pets", "Pets"))
    repo.edit("app/pets/page.tsx", "./a", "./b")
    for old, new in (("pets", "animals"), ("animals", "beasts")):
        assert palace.learnings.get(on_route).verdict == "fresh"
        (repo.root / "app" / old).rename(repo.root / "app" / new)
        assert [palace.learnings.get(note).verdict for note in (on_route, on_code)] == ["drifted", "fresh"]
        palace.learnings.confirm(on_route)


def test_learnings_are_recalled_at_a_label_or_a_table(repo):
    palace = repo.write(
        {
            "locales/en.json": {"pet": {"rename": "Rename this pet", "feed": "Feed it now"}},
            "Form.tsx": 'export function Form() {\n  return t("pet.rename");\n}\n'
            'export function Bowl() {\n  return t("pet.feed");\n}\n',
            "templates/list.html": "<button>Remove all pets</button>\n",
            "shop/models.py": "from django.db import models\nclass Pet(models.Model): ...\n",
        }
    ).open()
    for anchor in ("Form", "Bowl", "templates/list.html", "shop/models.py::Pet"):
        palace.learn(f"On {anchor}", anchors=[anchor])
    for at, anchor in (
        ("Rename this pet", "Form"),
        ("pet.feed", "Bowl"),
        ("Remove all pets", "templates/list.html"),
        ("shop_pet", "shop/models.py::Pet"),
    ):
        assert [found.content for found in palace.recall(at=at)] == [f"On {anchor}"]
    with pytest.raises(NotFoundError):
        palace.recall(at="Walk the dog")
