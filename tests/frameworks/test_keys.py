"""Tables, jobs, environment variables and translation keys, and the traces that run through them."""

import pytest

from palace_core import NotFoundError
from palace_core.syntax.application.catalogues import entries
from palace_core.syntax.application.facts import Consumption, Provision, unpack
from palace_core.syntax.application.rules import application_facts
from palace_core.syntax.languages import language_of
from tests.frameworks.linked import linked


def keys(path, text, *families):
    """`+key` for each definition, `~key` for each change, and the bare key for each use."""
    found = []
    for _, fact in unpack(application_facts(path, language_of(path, text), text, [])):
        if isinstance(fact, Provision):
            found.append("+~"[fact.is_secondary] + fact.key)
        elif isinstance(fact, Consumption):
            found.append(fact.keys[0])
    return sorted({key for key in found if key.lstrip("+~").partition(":")[0] in families})


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.sql", 'create table if not exists public."Pets" (o int references owners);', "+pets owners"),
        (
            "b.sql",
            "-- from toys\nALTER TABLE ONLY pets ADD age int; CREATE INDEX i ON vets (a);",
            "~pets ~vets",
        ),
        ("c.sql", "WITH old AS (SELECT 1 FROM pets) SELECT * FROM old, x JOIN unnest(a) u", "pets"),
        (
            "a.go",
            'package a\n// FROM toys\nvar q = "SELECT " + f + " FROM `pets` JOIN \\"vets\\" ON 1"',
            "pets vets",
        ),
        ("a.py", 'from toys import x\nrun("select 1 from pets")\nsay("Select one from owners")', "pets"),
        ("a.ts", "run(`\n  update pets set a = ${b}`); // delete from toys", "pets"),
        ("a.ex", 'query("INSERT INTO pets VALUES (1) ON CONFLICT DO UPDATE SET a = 1")', "pets"),
        ("a.rs", 'fn f() { query!("DELETE FROM pets"); vets::table.load(c); }', "pets vets"),
        ("schema.rs", "diesel::table! {\n    /// Pets\n    pets (id) { id -> Int4, }\n}", "+pets"),
        (
            "k.js",
            'knex.schema.createTable("pets", f); knex.schema.table("vets", f); knex("toys");',
            "+pets toys ~vets",
        ),
        ("k.ts", 'db.selectFrom("pets as p").innerJoin("vets", a, b); Buffer.from("toys");', "pets vets"),
        ("v.py", 'import alembic\nop.create_table(\n"pets")\nop.add_column("vets", c)', "+pets ~vets"),
        (
            "s.py",
            'class Pet(Base):\n    __tablename__ = "pets"\nclass Vet(SQLModel, table=True): ...',
            "+pets +vet pets vet",
        ),
        ("f.py", "class PetOwner(db.Model):\n    id = db.Column()", "+pet_owner pet_owner"),
        ("d.ts", 'import "drizzle-orm";\nexport const pets = pgTable("pet", {});', "+pet pet"),
        (
            "t.ts",
            '@Entity()\nexport class PetOwner {}\n@Entity({ name: "v" })\nclass Vet {}',
            "+pet_owner +v pet_owner v",
        ),
        ("q.js", 'const Pet = sequelize.define("Pet", {}, { tableName: "animals" });', "+animals animals"),
        ("m.js", 'const Person = mongoose.model("Person", schema);', "+people people"),
        ("m.go", "package m\ntype PetOwner struct {\n\tgorm.Model\n}\n", "+pet_owners pet_owners"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_tables_are_found_in_sql_migrations_and_models(path, text, expected):
    assert [key.replace("table:", "") for key in keys(path, text, "table")] == expected.split()


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", 'os.environ["A_A"]; os.getenv("B_B", 1); env.bool("C_C"); x["D_D"]', "A_A B_B C_C"),
        ("a.ts", "const { A_A, B_B } = process.env; import.meta.env.C_C;", "A_A B_B C_C"),
        ("c.ts", "const v = z.object({\n  A_A: z.string(),\n}).parse(process.env);\nv.A_A;", "+A_A A_A"),
        ("a.rb", "ENV.fetch('A_A'); ENV['B_B']", "A_A B_B"),
        ("a.cs", 'Environment.GetEnvironmentVariable("A_A");', "A_A"),
        ("a.go", 'package a\ntype C struct { A string `env:"A_A"` }\nvar b = os.LookupEnv("B_B")', "A_A B_B"),
        ("a.yml", "url: ${A_A:local}", "A_A"),
        (".env.example", "A_A=1\n# B_B=2", "+A_A +B_B"),
        ("Dockerfile", "FROM x\nENV A_A=1", "~A_A"),
        (
            "s.py",
            'class Settings(BaseSettings):\n    model_config = C(env_prefix="a_")\n    port: int',
            "+A_PORT",
        ),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_environment_variables(path, text, expected):
    assert [key.replace("env:", "") for key in keys(path, text, "env")] == expected.split()


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "locales/en/shop.json",
            '{"cart": {\n"item_one": "It\'s \\"one\\""}}',
            ("shop.cart.item", 'It\'s "one"', 2),
        ),
        (
            "lang/en/shop.php",
            "<?php return ['cart' => [\n'empty' => 'It\\'s so']];",
            ("shop.cart.empty", "It's so", 2),
        ),
        ("locales/en.yml", "en:\n  cart:\n    empty: 'It''s: so'", ("cart.empty", "It's: so", 3)),
        (
            "locale/de/a.po",
            'msgid ""\nmsgstr ""\n\nmsgid "Empty "\n"cart"\nmsgstr "Leer"\n',
            ("Empty cart", "Leer", 4),
        ),
        ("messages.properties", "# a\ncart.empty = Empty", ("cart.empty", "Empty", 2)),
    ],
    ids=["json", "php", "yaml", "po", "properties"],
)
def test_catalogues(path, text, expected):
    assert [(entry.keys[0], entry.label, entry.line) for entry in entries(path, text)] == [expected]


def test_only_the_source_language_is_stored():
    assert keys("locales/en-US.json", '{"a": "b"}', "text") == ["+text:a"]
    assert keys("locales/de.json", '{"a": "b"}', "text") == []
    assert keys("config/locales/texts.yml", "en:\n  a: b\nde:\n  c: d", "text") == ["+text:a"]


SHOP = {
    "shop/urls.py": """
        from django.urls import include, path
        from shop import views
        root = ""
        if settings.FOLDER:
            root = f"{settings.FOLDER}/"
        urlpatterns = [path(f"{root}pets/<int:id>/", views.rename),
                       path(f"{root}done/", views.done, name="done"),
                       path(root, include("other.urls"))]
    """,
    "settings.py": 'ROOT_URLCONF = "shop.urls"\nKEY = os.environ["SHOP_PASSWORD"]\nDEBUG = os.getenv("LOUD")',
    "shop/models.py": """
        from django.db import models
        class Pet(models.Model):
            name = models.CharField()
        class Visit(models.Model):
            pet = models.ForeignKey(Pet)
    """,
    "shop/migrations/0001_initial.py": 'operations = [migrations.CreateModel(name="Pet", fields=[])]',
    "shop/migrations/0002_name.py": 'operations = [migrations.AddField(model_name="pet", name="name")]',
    "shop/views.py": """
        from shop.models import Pet, Visit
        from shop.tasks import notify
        class Store:
            def __init__(self):
                self.pets = Pet.objects
                self.visits = Visit.objects
            def rename(self):
                self.pets.update(name="")
        def check():
            return Pet.objects.exists()
        def rename(request, id):
            check()
            Store().rename()
            notify.delay(id)
            return redirect("done")
        def done(request): ...
    """,
    "shop/tasks.py": """
        @shared_task
        def notify(id):
            cursor.execute("SELECT 1 FROM shop_visit")
        @receiver(post_save, sender=Pet)
        def saved(sender): ...
        def later(pet):
            app.send_task("shop.tasks.notify")
            call_command("tidy")
            pet.save()
    """,
    "shop/management/commands/tidy.py": "class Command:\n    def handle(self): ...",
    "tests/test_views.py": "from shop.views import check\ndef test_check():\n    check()",
    ".env.example": "SHOP_PASSWORD=hunter2hunter2",
    "web/locales/en.json": '{"pet": {\n"rename": "Rename this pet",\n"left": "There are {n} pets left"}}',
    "web/locales/de.json": '{"pet": {"rename": "Tier umbenennen"}}',
    "web/messages.ts": 'export const labels = { left: "pet.left" };',
    "web/Form.tsx": """
        export function Form({ id }) {
          return <b onClick={() => axios.post(`/pets/${id}/`)}>{t("pet.rename")}</b>;
        }
    """,
    "web/Count.tsx": "export function Count() { return t(labels.left); }",
}


def drawn(trace):
    return [f"{' ' * step.depth}{step.symbol}{' >' if step.is_navigation else ''}" for step in trace.steps]


def test_a_trail_from_a_label_to_a_table(repo):
    app = linked(repo, SHOP)
    palace = app.palace
    assert drawn(palace.trace("POST /pets/7/")) == [
        "rename",
        " check",
        "  shop_pet",
        " Store.rename",
        "  pets",
        "   shop_pet",
        " notify",
        "  shop_visit",
        " done >",
    ]
    way = ["pet.rename", " Form", "  rename", "   notify", "    shop_visit"]
    assert drawn(palace.trace("Rename this pet", to="shop_visit")) == way
    assert drawn(palace.trace("shop_visit"))[:1] == ["Visit"] and palace.trace("shop_visit").is_upward
    assert "   Form" in drawn(palace.trace("shop_visit"))

    for label, shown_by in (("Tier umbenennen", "web/Form.tsx"), ("There are 3 pets left.", "web/Count.tsx")):
        assert palace.symbol(label).definitions[0].symbol.path == "web/locales/en.json"
        assert palace.search(label).hits[0].path == shown_by
    with pytest.raises(NotFoundError):
        palace.trace("Rename that dog")
    assert palace.search("POST /pets/7/").hits[0].symbol == "rename"
    assert all(hit.path.startswith("web/") for hit in palace.search("POST /pets/7/", path="web").hits)

    assert [found.symbol.path for found in palace.symbol("shop_pet").definitions] == [
        "shop/models.py",
        "shop/migrations/0001_initial.py",
    ]
    impact = palace.impact("shop/migrations/0002_name.py")
    assert "check" in [caller.symbol for caller in impact.callers]
    assert [test.path for test in impact.tests] == ["tests/test_views.py"]

    assert app.links("shop/tasks.py")[-3:] == [
        "7 job shop/tasks.py::notify",
        "8 job shop/management/commands/tidy.py::Command.handle",
        "9 job shop/tasks.py::saved?",
    ]
    secret = palace.symbol("SHOP_PASSWORD")
    assert [(use.path, use.line) for use in secret.uses] == [("settings.py", 2)]
    assert secret.definitions[0].symbol.path == ".env.example" and "hunter2" not in repr(secret)
    assert [use.line for use in palace.symbol("LOUD").uses] == [3]

    assert {route.certainty for route in palace.routes().routes} == {"resolved"}
    assert app.handler("/folder/pets/7/") == "shop/views.py::rename"


def test_queues_events_and_named_queries(repo):
    app = linked(
        repo,
        {
            "worker.ts": """
                import { Worker } from "bullmq";
                new Worker("mail", send);
                function send() {}
                socket.on("petAdded", (pet) => {});
                socket.on("error", send);
                class Listener {
                  @OnEvent(Events.PetSold)
                  sold() {}
                }
                prisma.petOwner.findMany();
            """,
            "queue.ts": """
                const mailQueue = new Queue("mail");
                mailQueue.add("welcome", {});
                io.to(room).emit("petAdded", pet);
                socket.emit("error");
                this.events.emit(Events.PetSold);
            """,
            "schema.prisma": 'model PetOwner {\n  id Int\n  @@map("owners")\n}\n',
            "queries.sql": "-- name: get-owner\nSELECT * FROM owners;",
            "main.go": """
                package main
                import "github.com/hibiken/asynq"
                type Queries struct {
                    GetOwner *Stmt `query:"get-owner"`
                }
                func handle() {}
                func main() { mux.HandleFunc(tasks.TypeMail, handle) }
                func later() { asynq.NewTask(TypeMail, nil) }
            """,
        },
    )
    assert app.links("queue.ts") == [
        "1 job worker.ts::send",
        "2 job worker.ts::send",
        "3 job worker.ts::petAdded",
        "5 job worker.ts::Listener.sold",
    ]
    assert app.links("worker.ts")[-1] == "10 table schema.prisma::PetOwner"
    assert app.links("main.go") == [
        "4 call queries.sql::get-owner",
        "7 job main.go::handle",
        "8 job main.go::handle",
    ]
    assert app.links("queries.sql") == ["2 table schema.prisma::PetOwner"]


def test_a_page_reaches_only_the_request_that_its_client_object_sends(repo):
    things = ("pets", "vets", "toys", "owners")
    app = linked(
        repo,
        {
            "server.py": "from flask import Flask\napp = Flask(__name__)\n"
            + "".join(f'@app.get("/api/{name}")\ndef list_{name}(): ...\n' for name in things),
            "web/base.ts": "export class Crud {\n  all() { return http.get(this.baseRoute); }\n}",
            "web/clients.ts": 'import { Crud } from "./base";\n'
            + "".join(
                f'class {name.title()} extends Crud {{ baseRoute = "/api/{name}"; }}\n' for name in things
            )
            + "export const client = { vets: new Vets() };",
            "web/page.ts": 'import { client } from "./clients";\nfunction show() { client.vets.all(); }',
            "web/api/index.js": 'export const loadToys = () => http.get("/api/toys");',
            "web/Toys.vue": """
                <script>
                export default Vue.extend({ methods: { loadToys() { this.$api.loadToys(); } } });
                </script>
            """,
        },
    )
    assert drawn(app.palace.trace("show")) == ["show", " Crud.all", "  list_vets"]
    assert app.palace.trace("web/Toys.vue").steps[-1].symbol == "list_toys"


def test_a_reverse_relation_of_django_leads_to_the_related_table(repo):
    models = """
        from django.conf import settings
        from django.db import models
        class Pet(models.Model):
            def prune(self):
                self.visit_set.all().delete()
        class Visit(models.Model):
            pet = models.ForeignKey(Pet)
        class Toy(models.Model):
            pets = models.ManyToManyField("Pet", related_name="toys")
        class Chip(models.Model):
            pet = models.OneToOneField(Pet)
        class Key(models.Model):
            owner = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="credentials")
    """
    views = """
        from shop.models import Pet
        def typed(pet: Pet):
            return pet.toys.count(), pet.chip
        def untyped(request, pet):
            return pet.visit_set.all(), request.user.credentials.all(), request.toys, pet.tag_set
    """
    palace = linked(repo, {"shop/models.py": models, "shop/views.py": views}).palace
    assert [use.line for use in palace.symbol("Toy").uses if use.path == "shop/views.py"] == [3]

    def tables(start):
        return {step.symbol: step.certainty for step in palace.trace(start).steps if step.kind == "table"}

    assert tables("Pet.prune") == {"shop_visit": "resolved"}
    assert tables("typed") == dict.fromkeys(("shop_pet", "shop_toy", "shop_chip"), "resolved")
    assert tables("untyped") == {"shop_visit": "likely", "shop_key": "likely"}
    assert "typed" in [step.symbol for step in palace.trace("shop_chip").steps]
