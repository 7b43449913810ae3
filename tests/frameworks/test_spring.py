from tests.frameworks.linked import linked

SHOP = "shop/src/main/java/shop/"


def test_controllers_inherit_mappings_and_are_reached_through_a_gateway(repo):
    app = linked(
        repo,
        {
            "shop/pom.xml": "<project>openapi-generator</project>",
            "shop/src/main/resources/application.properties": """
                spring.application.name=pet-shop
                server.servlet.context-path=/shop
                api.root=/v2
                """,
            "shop/src/main/resources/api.yml": """
                paths:
                  /toys/{id}:
                    get: {operationId: showToy}
                    delete: {operationId: dropToy}
                """,
            "edge/src/main/resources/application.yml": """
                version: @project.version@
                spring:
                  cloud.gateway:
                    routes:
                      - uri: lb://PET-SHOP
                        predicates:
                          - Path=/edge/pets/**
                        filters:
                          - RewritePath=/edge/(?<rest>.*), /shop/$\\{rest}
                """,
            "edge/src/main/java/Edge.java": """
                class Edge {
                    RouteLocator routes(RouteLocatorBuilder builder) {
                        return builder.routes()
                            .route("a", r -> r.path("/x/shop/v2/**").filters(f -> f.stripPrefix(1)).uri("lb://shop"))
                            .build();
                    }
                }
                """,
            SHOP + "Paths.java": """
                package shop;
                class Paths {
                    static final String ROOT = "/base";
                    static final String VETS = ROOT + "/vets";
                }
                """,
            SHOP + "PetApi.java": """
                package shop;
                @RequestMapping("/pets")
                interface PetApi {
                    @GetMapping("/{id:\\\\d+}") Pet show(int id);
                }
                """,
            SHOP + "Pets.java": """
                package shop;
                @RestController
                class Pets extends Helper implements PetApi, ToysApi {
                    public Pet show(int id) { return null; }
                    @RequestMapping(path = {"/new", "/add"}, method = RequestMethod.POST)
                    public void add() {}
                    public void showToy() {}
                }
                """,
            SHOP + "Vets.java": """
                package shop;
                @RestController
                @RequestMapping({Paths.VETS, "${api.root}/vets"})
                class Vets {
                    @GetMapping void list() {}
                }
                """,
            SHOP + "Owners.kt": """
                package shop
                import org.springframework.web.reactive.function.server.router
                @RestController
                @RequestMapping("/owners")
                class Owners(private val names: Names) {
                    @RequestMapping(value = ["/{id}"], method = [RequestMethod.PUT])
                    fun change(@PathVariable id: Int) = 1
                    @GetMapping
                    fun list() = 2
                    fun routes() = router {
                        "/kt".nest {
                            GET("/names", names::all)
                        }
                    }
                }
                class Names {
                    fun all() = 3
                }
                """,
            SHOP + "Functional.java": """
                package shop;
                class Functional {
                    RouterFunction<ServerResponse> routes() {
                        return route().path("/fn", b -> b.GET("/a", this::a).POST(this::b)).build()
                            .andRoute(PUT("/c").and(accept(JSON)), this::b);
                    }
                    void a() {}
                    void b() {}
                }
                """,
            "states.js": "$stateProvider.state('pet', { url: '/shop/pets/:id', template: '<pet>' });",
            "other/src/main/java/Clients.java": """
                @FeignClient(name = "pet-shop", path = "/shop")
                interface Remote {
                    @GetMapping("/pets/{id}") Pet one(int id);
                }
                class Clients {
                    void run() {
                        web.get().uri(b -> b.path("/shop/pets").path("/{id}").build(1));
                        rest.exchange("http://pet-shop/shop/pets/" + id, HttpMethod.GET, null, Pet.class);
                        web.method(HttpMethod.POST).uri("/shop/pets/new");
                    }
                }
                """,
        },
    )
    assert set(app.routes()) == {
        "GET /shop/pets/{id} Pets.show",
        "GET /edge/pets/{id} Pets.show",
        *(f"POST /{root}/pets/{word} Pets.add" for root in ("shop", "edge") for word in ("new", "add")),
        *(f"GET /{root}/pets/toys/{{id}} Pets.showToy" for root in ("shop", "edge")),
        *(f"GET {root}/vets Vets.list" for root in ("/shop/base", "/shop/v2", "/x/shop/v2")),
        "PUT /shop/owners/{id} Owners.change",
        "GET /shop/owners Owners.list",
        "GET /shop/kt/names Names.all",
        "GET /shop/fn/a Functional.a",
        "POST /shop/fn Functional.b",
        "PUT /shop/c Functional.b",
    }
    assert app.handler("GET /edge/pets/rex") is None
    assert app.senders("GET /edge/pets/7") == [f"other/src/main/java/Clients.java:{n}" for n in (3, 7, 8)]
    assert app.senders("POST /shop/pets/new") == ["other/src/main/java/Clients.java:9"]


def test_views_tables_and_events_are_followed(repo):
    page = "src/main/resources/templates/pets/form.html"
    app = linked(
        repo,
        {
            "src/main/resources/application.yml": "server:\n  port: 80\n",
            "Pets.java": """
                @Controller
                class Pets {
                    private static final String FORM = "pets/form";
                    private PetRepository pets;
                    @GetMapping("/pets/{id}/edit") String edit() {
                        return FORM;
                    }
                    @PostMapping("/pets/{id}/edit") String save(Saved event) {
                        pets.save(null);
                        publisher.publishEvent(event);
                        return "redirect:/pets/" + id + "/edit";
                    }
                }
                """,
            "PetRepository.java": "interface PetRepository extends JpaRepository<HousePet, Long> {\n}\n",
            "HousePet.java": "@Entity\nclass HousePet {\n  String getNickName() { return null; }\n}\n",
            "schema.sql": "CREATE TABLE house_pet (id int);\n",
            "Mailer.kt": "class Mailer {\n  @EventListener\n  fun mail(event: Saved) {}\n}\n",
            "src/main/resources/templates/parts.html": "<p></p>",
            page: """
                <a th:href="@{/pets/{id}/edit(id=${id})}">
                <form th:action="@{|/pets/${id}/edit|}" method="post">
                <p th:replace="~{parts :: nav}" th:text="${pet.nickName}">
                <a th:href="@{edit}">
                """,
        },
    )
    assert app.links("Pets.java") == [
        f"6 template {page}::form.html",
        "9 type PetRepository.java::PetRepository",
        "10 job Mailer.kt::Mailer.mail",
        "11 request Pets.java::Pets.edit",
    ]
    assert app.links(page) == [
        "1 request Pets.java::Pets.edit",
        "2 request Pets.java::Pets.save",
        "3 template src/main/resources/templates/parts.html::parts.html",
        "3 template HousePet.java::HousePet.getNickName?",
        "4 request Pets.java::Pets.edit?",
    ]
    assert app.links("PetRepository.java") == ["1 table HousePet.java::HousePet"]
    assert "house_pet" in [step.symbol for step in app.palace.trace("POST /pets/7/edit").steps]
