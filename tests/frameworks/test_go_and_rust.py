"""Routes in Go's routers and in axum."""

from tests.frameworks.linked import linked


def test_go_routers_are_followed_through_groups_functions_and_fields(repo):
    app = linked(
        repo,
        {
            "go.mod": "module example.org/shop\n",
            "chi/main.go": """
                package main
                import "github.com/go-chi/chi/v5"
                func main() {
                    r := chi.NewRouter()
                    r.Route("/chi", func(r chi.Router) {
                        r.With(auth).Get("/pets/{id:[0-9]+}", showPet)
                        r.Get("/pets/{name}", func(w http.ResponseWriter, r *http.Request) {
                        })
                        r.Mount("/admin", adminRouter())
                    })
                }
                func adminRouter() http.Handler {
                    r := chi.NewRouter()
                    r.Method(http.MethodDelete, "/", http.HandlerFunc(wipe))
                    return logged(r)
                }
                func showPet() {}
                func wipe() {}
            """,
            "gin/main.go": """
                package main
                import "github.com/gin-gonic/gin"
                type Server struct { engine *gin.Engine }
                func start(s *Server) {
                    s.engine = gin.Default()
                    register(s.engine.Group("/gin"), s)
                }
            """,
            "gin/routes.go": """
                package main
                import "github.com/gin-gonic/gin"
                func register(api *gin.RouterGroup, s *Server) {
                    api.POST("/files/*path", auth, s.upload)
                    client.Post("/gin/files/a", body)
                }
                func (s *Server) upload() {}
                func auth() {}
            """,
            "std/main.go": """
                package main
                import "net/http"
                func main() {
                    api := http.NewServeMux()
                    api.HandleFunc("PUT /toys/{id}", saveToy)
                    http.Handle("/std/", http.StripPrefix("/std", api))
                    http.HandleFunc("/static/", files)
                }
                func saveToy() {}
                func files() {}
            """,
        },
    )
    assert [route.rpartition(" ")[0] for route in app.routes() if "{name}" not in route] == [
        "DELETE /chi/admin",
        "GET /chi/pets/{id}",
        "POST /gin/files/{*path}",
        "ANY /static/{*}",
        "PUT /std/toys/{id}",
    ]
    assert app.handler("/chi/pets/7") == "chi/main.go::showPet"
    assert app.handler("/chi/pets/rex").startswith("chi/main.go::main.")
    assert app.handler("DELETE /chi/admin") == "chi/main.go::wipe"
    assert app.handler("POST /gin/files/a/b.txt") == "gin/routes.go::Server.upload"
    assert app.senders("POST /gin/files/x") == ["gin/routes.go:5"]
    assert app.handler("/static/css/a.css") == "std/main.go::files"


def test_axum_nests_and_merges_routers_across_modules(repo):
    app = linked(
        repo,
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/main.rs": """
                use axum::Router;
                mod pets;
                fn app() -> Router {
                    let api = Router::new().nest("/pets", pets::router()).layer(cors());
                    Router::new().nest("/api", api).with_state(state)
                }
            """,
            "src/pets.rs": """
                use axum::{routing::get, Router};
                pub fn router() -> Router {
                    Router::new()
                        .route("/", get(list).post(create))
                        .route("/:id", axum::routing::delete(remove))
                }
                async fn list() {}
                async fn create() {}
                async fn remove() {}
            """,
        },
    )
    assert app.routes() == ["GET /api/pets list", "POST /api/pets create", "DELETE /api/pets/{id} remove"]
