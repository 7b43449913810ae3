"""Routes of JavaScript's servers, of its frameworks that route by files, and of routers in the browser."""

import json

from tests.frameworks.linked import linked


def package(*dependencies):
    return json.dumps({"dependencies": dict.fromkeys(dependencies, "1")})


def test_express_follows_routers_through_requires_lists_and_functions(repo):
    app = linked(
        repo,
        {
            "package.json": package("express"),
            "app.js": """
                const express = require("express");
                const app = express();
                app.use("/v1", limiter, require("./routes"));
                require("./health")(app);
                app.get("env");
            """,
            "health.js": """
                module.exports = function (app) {
                  app.get(["/health", "/ping"], function check(req, res) { res.render("status/up"); });
                };
            """,
            "routes/index.js": """
                const router = require("express").Router();
                const pets = require("./pets");
                const mounted = [{ path: "/pets", route: pets }];
                mounted.forEach(({ path, route }) => router.use(path, route));
                module.exports = router;
            """,
            "routes/pets.js": """
                const { Router } = require("express");
                const controller = require("../controller");
                const router = Router();
                router.route("/:id").get(auth("read"), controller.show).delete(controller.remove);
                router.get("/new", controller.form);
                module.exports = router;
            """,
            "controller.js": """
                const show = catchAsync(async (req, res) => {
                });
                function remove(req, res) {}
                function form(req, res) {}
                module.exports = { show, remove, form };
            """,
            "views/status/up.ejs": "<%- include('../footer') %>",
            "views/footer.ejs": "<hr>",
            "tests/pets.test.js": """
                import { http } from "msw";
                http.get("/v1/pets/:id", () => reply());
                nock(host).get("/v1/pets/7");
                request(app).delete(`/v1/pets/${id}`);
            """,
        },
    )
    assert app.routes() == [
        "GET /health default.check",
        "GET /ping default.check",
        "GET /v1/pets/new form",
        "GET /v1/pets/{id} show",
        "DELETE /v1/pets/{id} remove",
    ]
    assert app.handler("GET /v1/pets/new") == "controller.js::show"
    assert app.links("tests/pets.test.js") == ["4 request controller.js::remove"]
    assert app.links("health.js") == ["2 template views/status/up.ejs::up.ejs"]
    assert app.links("views/status/up.ejs") == ["1 template views/footer.ejs::footer.ejs"]


def test_koa_fastify_hono_and_hapi(repo):
    app = linked(
        repo,
        {
            "koa/package.json": package("koa"),
            "koa/app.js": """
                import cats from "./cats";
                const app = new Koa();
                const api = new Router({ prefix: "/koa" });
                api.use("/cats", cats.routes(), cats.allowedMethods());
                app.use(api.routes());
            """,
            "koa/cats.js": """
                const router = new Router();
                router.get("cat", "/:id", showCat);
                function showCat(ctx) {}
                export default router;
            """,
            "fastify/package.json": package("fastify", "@fastify/autoload"),
            "fastify/app.ts": """
                import dogs from "./dogs";
                const app = Fastify();
                app.register(dogs, { prefix: "/dogs" });
                app.register(autoload, { dir: join(here, "routes"), options: { prefix: "/auto" } });
            """,
            "fastify/dogs.ts": """
                export default async function dogs(fastify) {
                  fastify.post("/", { schema, handler: addDog });
                  fastify.register(async (inner) => {
                    inner.route({ method: ["PUT"], url: "/:id", handler: addDog });
                  }, { prefix: "/old" });
                }
                function addDog() {}
            """,
            "fastify/routes/owners/_id/index.ts": """
                const plugin = async (fastify) => { fastify.get("/", showOwner); };
                function showOwner() {}
                export default plugin;
            """,
            "hono/package.json": package("hono"),
            "hono/app.ts": """
                const fish = new Hono().get("/:id{[0-9]+}", showFish).on("PUT", "/", showFish);
                export default new Hono().basePath("/hono").route("/fish", fish);
                function showFish(c) {}
            """,
            "hapi/package.json": package("@hapi/hapi"),
            "hapi/routes.js": """
                module.exports = [{ method: "*", path: "/hapi/{rest*}", options: { handler: serve } }];
                function serve() {}
            """,
        },
    )
    assert app.routes() == [
        "GET /auto/owners/{id} showOwner",
        "POST /dogs addDog",
        "PUT /dogs/old/{id} addDog",
        "ANY /hapi/{*rest} serve",
        "PUT /hono/fish showFish",
        "GET /hono/fish/{id} showFish",
        "GET /koa/cats/{id} showCat",
    ]
    assert app.handler("GET /hono/fish/cod") is None


def test_nest_composes_prefix_version_module_and_controller(repo):
    app = linked(
        repo,
        {
            "package.json": package("@nestjs/core"),
            "main.ts": """
                app.setGlobalPrefix("api");
                app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
            """,
            "modules.ts": """
                import { Module } from "@nestjs/common";
                import { Reports } from "./controllers";
                @Module({ controllers: [Reports] })
                export class Admin {}
                @Module({ imports: [RouterModule.register([{ path: "admin", module: Admin }])] })
                export class App {}
            """,
            "controllers.ts": """
                @Controller("pets")
                export class Pets {
                  @Get(":id")
                  @UseGuards(Guard)
                  show() {}
                  @Version("2")
                  @Post()
                  add() {}
                }
                @Controller({ path: "reports" })
                export class Reports {
                  @Get() list() {}
                }
            """,
        },
    )
    assert app.routes() == [
        "GET /api/v1/admin/reports Reports.list",
        "GET /api/v1/pets/{id} Pets.show",
        "POST /api/v2/pets Pets.add",
    ]


def test_next_routes_by_files(repo):
    app = linked(
        repo,
        {
            "package.json": package("next"),
            "next.config.js": 'module.exports = { basePath: "/shop" };',
            "src/app/(main)/pets/[id]/page.tsx": "export default function PetPage() { return <p />; }",
            "src/app/_parts/page.tsx": "export default function Private() {}",
            "src/app/api/pets/route.ts": """
                export { list as GET } from "../../../handlers";
                export const POST = withSession(addPet);
                export async function DELETE() {}
                function addPet() {}
            """,
            "src/handlers.ts": "export function list() {}",
            "src/pages/api/[...rest].ts": "function rest() {}\nexport default withSession(rest);",
            "src/pages/about/index.tsx": """
                const About = () => <Link href={`/pets/${id}`} />;
                export default About;
            """,
            "src/pages/_app.tsx": "export default function App() {}",
        },
    )
    assert app.routes() == [
        "GET /shop/about About",
        "GET /shop/api/pets list",
        "POST /shop/api/pets addPet",
        "DELETE /shop/api/pets DELETE",
        "ANY /shop/api/{*rest} rest",
        "GET /shop/pets/{id} PetPage",
    ]
    assert app.senders("/shop/pets/7") == ["src/pages/about/index.tsx:1"]


def test_sveltekit_and_nuxt_route_by_files(repo):
    app = linked(
        repo,
        {
            "kit/package.json": package("@sveltejs/kit"),
            "kit/src/routes/(app)/login/+page.svelte": '<form method="POST" action="?/enter"></form>',
            "kit/src/routes/(app)/login/+page.server.js": """
                export function load() {}
                export const actions = {
                  enter: async () => {},
                };
            """,
            "kit/src/routes/feed/[[lang]]/+server.ts": "export const GET = async () => {};",
            "nuxt/package.json": package("nuxt"),
            "nuxt/pages/pets/[id].vue": "<template><pet-card /><ShopCart /></template>",
            "nuxt/pages/owners/_id/index.vue": """<template><a :to="{ name: 'pets-id' }" /></template>""",
            "nuxt/components/PetCard.vue": "<template><p /></template>",
            "nuxt/components/shop/Cart.vue": "<template><p /></template>",
            "nuxt/server/api/pets/index.post.ts": "function add() {}\nexport default eventHandler(add);",
        },
    )
    assert app.routes() == [
        "POST /api/pets add",
        "GET /feed[/{lang}] GET",
        "GET /login +page.svelte",
        "POST /login actions",
        "GET /owners/{id} index.vue",
        "GET /pets/{id} [id].vue",
    ]
    page = "kit/src/routes/(app)/login/+page"
    assert app.links(f"{page}.svelte") == [
        f"1 call {page}.server.js::load",
        f"1 request {page}.server.js::actions.enter",
    ]
    assert app.senders("/pets/7") == ["nuxt/pages/owners/_id/index.vue:1"]
    assert app.links("nuxt/pages/pets/[id].vue") == [
        "1 template nuxt/components/PetCard.vue::PetCard.vue?",
        "1 template nuxt/components/shop/Cart.vue::Cart.vue?",
    ]


def test_routers_in_the_browser_nest_and_load_lazily(repo):
    app = linked(
        repo,
        {
            "react/router.tsx": """
                const Pet = lazy(() => import("./Pet"));
                export const router = createBrowserRouter([
                  { path: "/pets", element: <Frame />, children: [
                    { index: true, Component: Pets },
                    { path: ":id", element: <Guard fallback={<Spinner />}><Pet /></Guard> },
                  ] },
                ], { basename: "/react" });
                function Pets() {}
            """,
            "react/Pet.tsx": "export default function Pet() {}",
            "jsx/App.jsx": """
                import { Route, Routes } from "react-router-dom";
                const App = () => <Routes>
                  <Route path="/jsx" element={<App />}><Route path="cats/:id" element={<Cat />} /></Route>
                </Routes>;
                function Cat() {}
            """,
            "tanstack/routes/post.tsx": """
                export const Route = createFileRoute("/_frame/posts/$id")({ component: Post });
                function Post() {}
            """,
            "vue/router.js": """
                const routes = [{ path: "/vue", children: [
                  { path: "dogs", name: "dogs", component: () => import("./Dogs.vue") },
                  { path: "/top", component: () => import("./Dogs.vue") },
                ] }];
                export default createRouter({ history: createWebHistory(), routes });
                router.push({ name: "dogs" });
            """,
            "vue/Dogs.vue": "<template><p /></template>",
            "ng/main.ts": """
                import { provideRouter } from "@angular/router";
                import { routes } from "./app.routes";
                provideRouter(routes);
                router.navigate(["/shop", "item", id]);
            """,
            "ng/app.routes.ts": """
                export const routes = [
                  { path: "shop", loadChildren: () => import("./shop").then((m) => m.Shop) }];
            """,
            "ng/shop.ts": """
                import { RouterModule } from "@angular/router";
                export class Item {}
                @NgModule({ imports: [RouterModule.forChild([{ path: "item/:id", component: Item }])] })
                export class Shop {}
            """,
        },
    )
    assert app.routes() == [
        "GET /jsx App",
        "GET /jsx/cats/{id} Cat",
        "GET /posts/{id} Post",
        "GET /react/pets Pets",
        "GET /react/pets/{id} Pet",
        "GET /shop/item/{id} Item",
        "GET /top Dogs.vue",
        "GET /vue/dogs Dogs.vue",
    ]
    assert app.senders("/vue/dogs") == ["vue/router.js:6"]
    assert app.senders("/shop/item/7") == ["ng/main.ts:4"]


def test_trpc_joins_clients_and_callers_to_procedures(repo):
    app = linked(
        repo,
        {
            "package.json": package("@trpc/server"),
            "root.ts": """
                import { pets, ping } from "./pets";
                export const appRouter = router({ shop: { pets }, health: ping });
            """,
            "pets.ts": """
                export const ping = publicProcedure.query(() => "up");
                export const pets = router({
                  add: userProcedure
                    .input(schema)
                    .mutation(addPet),
                });
                function addPet() {}
            """,
            "page.tsx": """
                api.shop.pets.add.useMutation();
                useQuery(trpc.health.queryOptions());
                const pets = ctx.caller.shop.pets;
                pets.add({});
                utils.health.invalidate();
            """,
        },
    )
    assert app.routes() == ["TRPC /health ping", "TRPC /shop/pets/add addPet"]
    assert app.handler("POST /api/trpc/shop.pets.add?batch=1") == "pets.ts::addPet"
    assert app.links("page.tsx") == ["1 rpc pets.ts::addPet", "2 rpc pets.ts::ping", "4 rpc pets.ts::addPet?"]


def test_angular_templates_use_members_pipes_components_and_directives(repo):
    app = linked(
        repo,
        {
            "package.json": package("@angular/core"),
            "list.ts": """
                @Component({ selector: "pet-list", templateUrl: "./list.html" })
                export class List {
                  pets = [];
                  pet = null;
                  showAll() {}
                }
            """,
            "list.html": """
                <button (click)="showAll()" appTip title="pets">{{ 'pets' | shout }}</button>
                @for (pet of pets; track pet.id) {
                  <pet-card [pet]="pet" />
                }
                <!-- {{ pets }} -->
            """,
            "parts.ts": """
                @Component({ selector: "pet-card", template: `<b>{{ pet().name }}</b>` })
                export class Card {
                  pet = input.required();
                }
                @Directive({ selector: "button[appTip]" })
                export class Tip {}
                @Pipe({ name: "shout" })
                export class Shout {
                  transform(text) {}
                }
            """,
        },
    )
    assert app.links("list.html") == [
        "1 template list.ts::List.showAll",
        "1 template parts.ts::Tip",
        "1 template parts.ts::Shout.transform",
        "2 template list.ts::List.pets",
        "3 template parts.ts::Card",
        "3 template parts.ts::Card.pet",
    ]
    assert app.links("list.ts") == ["1 template list.html::list.html"]
    assert "1 template parts.ts::Card.pet" in app.links("parts.ts")
    for name, line in (("showAll", 1), ("Shout.transform", 1), ("Card", 3)):
        assert ("list.html", line) in [(use.path, use.line) for use in app.palace.symbol(name).uses]


def test_a_url_from_another_file_or_a_subclass_reaches_the_right_method(repo):
    app = linked(
        repo,
        {
            "server.js": """
                const app = require("express")();
                app.get("/api/pets", list).post("/api/pets", add).put("/api/pets/:id", change);
                app.get("/old/pets", old);
                function list() {}
                function add() {}
                function change() {}
                function old() {}
            """,
            "tests/api_routes.py": """
                def pet(id):
                    return f"/api/pets/{id}"
                pets = "/api/pets"
            """,
            "tests/test_pets.py": """
                client.post(api_routes.pets)
                client.put(api_routes.pet(7))
            """,
            "web/base.ts": """
                export class Crud {
                  all() { return this.http.get(withQuery(this.baseRoute)); }
                  save(id) { return this.http.put(`${this.baseRoute}/${id}`); }
                }
            """,
            "web/pets.ts": 'class Pets extends Crud { baseRoute = "/api/pets"; }',
            "web/constants.ts": "export const OLD_URL = `${host}/old`;",
            "web/calls.ts": """
                fetch(`${OLD_URL}/pets`);
                useUpdateQuery("/api/pets");
                function generated() {
                  const path = `/api/pets/{id}`.replace("{id}", id);
                  const options = { method: "PUT" };
                }
            """,
        },
    )
    assert app.links("tests/test_pets.py") == ["1 request server.js::add?", "2 request server.js::change?"]
    assert app.links("web/base.ts") == ["2 request server.js::list?", "3 request server.js::change?"]
    assert app.links("web/calls.ts") == [
        "1 request server.js::old?",
        "2 request server.js::add?",
        "4 request server.js::change?",
    ]
