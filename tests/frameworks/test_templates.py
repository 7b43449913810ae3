"""Who renders a template, and what it includes, requests and calls."""

from tests.frameworks.linked import linked


def test_a_django_template_is_linked_both_ways(repo):
    app = linked(
        repo,
        {
            "urls.py": """
                from django.urls import include, path
                import views
                urlpatterns = [path("edit/", views.edit), path("feed/", views.feed, name="feed")]
                urlpatterns = [path("pets/", include((urlpatterns, "pets")))]
            """,
            "views.py": """
                def edit(request):
                    return render(request, "pets/edit.html")
                def feed(request): ...
            """,
            "models.py": "class Pet:\n    def display_name(self): ...\n    def title(self): ...\n",
            "tags.py": "register = template.Library()\n@register.filter\ndef shout(text): ...\n",
            "templates/base.html": "<html></html>\n",
            "templates/pets/edit.html": """
                {% extends "base.html" %}
                {{ animal.display_name|shout }} {{ page.title }} {# {{ pet.title }} #}
                <form method="post"></form>
                <form method="post" action="{% url 'pets:feed' %}"></form>
            """,
        },
    )
    assert app.links("views.py") == ["2 template templates/pets/edit.html::edit.html"]
    assert app.links("templates/pets/edit.html") == [
        "1 template templates/base.html::base.html",
        "2 template models.py::Pet.display_name?",
        "2 template tags.py::shout",
        "3 request views.py::edit?",
        "4 request views.py::feed",
    ]


def test_a_go_template_is_linked_by_its_defined_name(repo):
    app = linked(
        repo,
        {
            "go.mod": "module example.org/shop\n",
            "main.go": """
                package main
                var helpers = template.FuncMap{"shout": shout}
                func shout() {}
                func page() { pages.ExecuteTemplate(w, "pet", nil) }
                func (p Pet) DisplayName() {}
            """,
            "web/one.html": '{{ define "pet" }}\n{{ shout .Pet.DisplayName }}\n{{ end }}\n',
        },
    )
    assert app.links("main.go") == ["2 template main.go::shout", "4 template web/one.html::one.html"]
    assert app.links("web/one.html") == ["2 template main.go::shout", "2 template main.go::Pet.DisplayName?"]
