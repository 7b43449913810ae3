"""Routes, namespaces, mounts and views in Sinatra."""

from tests.frameworks.linked import linked


def test_the_first_route_that_matches_takes_a_request_and_leads_to_its_view(repo):
    files = {
        "Gemfile": "gem 'sinatra'\n",
        "app.rb": """
            get '/pets/:id' do
              erb :pet
            end
            get('/pets/new') { erb 'pet' }
            namespace '/api' do
              get { 'root' }
              namespace('/v1') { post('/pets/?') { 201 } }
            end
        """,
        "admin.rb": """
            class Admin < Sinatra::Base
              delete('/pets/:id') { 204 }
            end
        """,
        "config.ru": "require './admin'\nmap('/admin') { run Admin.new }\n",
        "views/pet.erb": "<h1>A pet</h1>\n",
        "spec/app_spec.rb": "it('adds a pet') { post '/api/v1/pets' }\n",
        "other/Gemfile": "gem 'grape'\n",
        "other/api.rb": "get('/owners') { [] }\n",
    }
    application = linked(repo, files)
    assert sorted(" ".join(route.split()[:2]) for route in application.routes()) == [
        "DELETE /admin/pets/{id}",
        "GET /api",
        "GET /pets/new",
        "GET /pets/{id}",
        "POST /api/v1/pets[/]",
    ]
    assert application.handler("GET /pets/new") == "app.rb::GET /pets/:id"
    assert application.senders("POST /api/v1/pets") == ["spec/app_spec.rb:1"]
    [view] = [link for link in application.links("app.rb") if " template " in link]
    assert view.startswith("2 template views/pet.erb")
