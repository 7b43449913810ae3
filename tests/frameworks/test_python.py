"""Routes and senders in Django, its REST framework, Flask and FastAPI."""

from tests.frameworks.linked import linked


def test_django_composes_includes_and_tries_patterns_in_order(repo):
    app = linked(
        repo,
        {
            "site/urls.py": """
                from django.urls import include, path
                urlpatterns = [path("pets/", include("pets.urls"))]
            """,
            "pets/__init__.py": "",
            "pets/urls.py": """
                from django.urls import include, path, re_path
                from . import views
                app_name = "pets"
                one_pet = [path("", views.PetView.as_view(), name="show")]
                one_pet += [re_path(r"^photo/(?P<size>small|large)/$", cached(views.photo))]
                urlpatterns = [
                    path("<int:pk>/", include(one_pet)),
                    path("<slug:name>/", views.by_name),
                    path("new/", views.never_reached),
                ]
            """,
            "pets/views.py": """
                class Base:
                    def post(self, request): ...
                class PetView(Base):
                    def get(self, request): ...
                def photo(request): ...
                def by_name(request): ...
                def never_reached(request): ...
            """,
            "tests/test_pets.py": """
                def test_show(client):
                    client.get(reverse("pets:show", args=[7]))
                    url = "/pets/%d/" % 7
                    client.post(url)
            """,
        },
    )
    assert app.handler("GET /pets/7/") == "pets/views.py::PetView.get"
    assert app.handler("POST https://example.org/pets/7/?tab=2") == "pets/views.py::Base.post"
    assert app.handler("/pets/new/") == "pets/views.py::by_name"
    assert app.handler("/pets/:id/photo/small/") == "pets/views.py::photo"
    assert app.handler("/pets/7/photo/huge/") is None
    assert app.links("tests/test_pets.py") == [
        "2 request pets/views.py::PetView.get",
        "4 request pets/views.py::Base.post",
    ]


def test_a_rest_router_gives_standard_and_extra_actions(repo):
    app = linked(
        repo,
        {
            "urls.py": """
                from django.urls import include, path
                from api import router
                urlpatterns = [path("api/", include(router.urls))]
            """,
            "api.py": """
                class PetViewSet(viewsets.ReadOnlyModelViewSet):
                    def list(self, request): ...
                    @action(detail=False, methods=["get"], url_path="on-sale")
                    def sale(self, request): ...
                    @action(detail=True, methods=["post"])
                    def feed(self, request): ...
                router = DefaultRouter()
                router.register("pets", PetViewSet)
            """,
        },
    )
    assert app.routes() == [
        "GET /api/pets/ PetViewSet.list",
        "GET /api/pets/on-sale/ PetViewSet.sale",
        "GET /api/pets/{pk}/ PetViewSet",
        "POST /api/pets/{pk}/feed/ PetViewSet.feed",
    ]
    assert app.handler("GET /api/pets/on-sale/") == "api.py::PetViewSet.sale"
    assert app.handler("GET /api/pets.json") == "api.py::PetViewSet.list"


def test_flask_prefers_the_specific_route_and_the_registered_prefix(repo):
    app = linked(
        repo,
        {
            "shop/__init__.py": """
                from flask import Flask, url_for
                from .pets import pets
                def create_app():
                    app = Flask(__name__)
                    app.register_blueprint(pets, url_prefix="/animals")
                    return app
                def link():
                    return url_for("pets.show", name="rex")
            """,
            "shop/pets.py": """
                from flask import Blueprint
                pets = Blueprint("pets", __name__, url_prefix="/pets")
                @pets.route("/<name>")
                def show(name): ...
                @pets.route("/new", methods=["GET", "POST"])
                def new(): ...
                class Toys(MethodView):
                    def delete(self): ...
                pets.add_url_rule("/<name>/toys", view_func=Toys.as_view("toys"))
            """,
        },
    )
    assert app.routes() == [
        "GET /animals/new new",
        "POST /animals/new new",
        "GET /animals/{name} show",
        "DELETE /animals/{name}/toys Toys.delete",
    ]
    assert app.handler("GET /animals/new") == "shop/pets.py::new"
    assert app.senders("/animals/rex") == ["shop/__init__.py:8"]


def test_fastapi_takes_a_prefix_from_another_file_and_a_client_through_its_table_of_urls(repo):
    app = linked(
        repo,
        {
            "config.py": 'class Settings:\n    API: str = "/api/v1"\nsettings = Settings()\n',
            "main.py": """
                from fastapi import FastAPI
                import pets
                from config import settings
                app = FastAPI()
                app.include_router(pets.router, prefix=settings.API)
            """,
            "pets.py": """
                from fastapi import APIRouter
                router = APIRouter(prefix="/pets")
                @router.get("/{id}")
                def show(id): ...
                @router.delete("/{id}")
                def remove(id): ...
            """,
            "web/api.ts": """
                const prefix = "/api/v1";
                const routes = { pet: (id: string) => `${prefix}/pets/${id}` };
                export const show = (id) => http.get(routes.pet(id));
                export const remove = (id) => fetch(routes.pet(id), { method: "DELETE" });
                export const wrapped = (id) => useDeleteQuery("/pets/" + id);
                export const theirs = () => fetch("https://api.dogs.dev/api/v1/pets/1");
                export const compared = (path) => path.startsWith("/api/v1/pets/1");
            """,
        },
    )
    assert app.routes() == ["GET /api/v1/pets/{id} show", "DELETE /api/v1/pets/{id} remove"]
    assert app.links("web/api.ts") == [
        "3 request pets.py::show",
        "4 request pets.py::remove",
        "5 request pets.py::remove?",
        "6 request web/api.ts::GET https://api.dogs.dev/api/v1/pets/1?",
    ]
