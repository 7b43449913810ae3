"""Routes, URL helpers, views, models and jobs in Rails."""

from palace_core.frameworks.rails.routes import Mapper
from palace_core.syntax.application.facts import Route
from palace_core.syntax.application.source import Source
from tests.frameworks.linked import linked


def drawn(code):
    file = Source("config/routes.rb", "ruby", f"Rails.application.routes.draw do\n{code}\nend")
    Mapper(file).read()
    routes = [fact for _, fact in file.facts if isinstance(fact, Route)]
    return [" ".join((route.method, route.pattern.path, *route.names)) for route in routes]


def test_routes_have_the_paths_names_and_order_that_rails_gives_them():
    assert drawn("""
        concern(:noted) { resources :notes, only: [:index, :show], shallow: true; concerns :noted }
        namespace :admin, path: "a" do
          root "home#show"
          resources :people, only: %i[show edit], param: :slug, concerns: :noted do
            collection { get :search }
            post "lock-out", on: :member
            resource :photo, only: :create, module: :people
          end
          get "reports/daily"
        end
        scope "(:locale)" do
          match "echo" => "health#echo", via: [:get, :post]
          resources :news, only: :index
        end
        with_options(to: "pets#show") { get "/@:name", as: :short_pet }
    """) == [
        "GET /a admin_root admin/home#show",
        "GET /a/people/search search_admin_people admin/people#search",
        "POST /a/people/{slug}/lock-out lock_out_admin_person admin/people#lock_out",
        "POST /a/people/{person_slug}/photo admin_person_photo admin/people/photos#create",
        "GET /a/people/{person_slug}/notes admin_person_notes admin/notes#index",
        "GET /a/notes/{id} admin_note admin/notes#show",
        "GET /a/people/{slug}/edit edit_admin_person admin/people#edit",
        "GET /a/people/{slug} admin_person admin/people#show",
        "GET /a/reports/daily admin_reports_daily admin/reports#daily",
        "GET [/{locale}]/echo echo health#echo",
        "POST [/{locale}]/echo health#echo",
        "GET [/{locale}]/news news_index news#index",
        "GET /@{name} short_pet pets#show",
    ]


def test_a_request_is_followed_from_a_view_to_a_table(repo):
    app = linked(
        repo,
        {
            "Gemfile": 'gem "rails"\n',
            "config/routes.rb": r"""
                Rails.application.routes.draw do
                  get "pets/:id", to: "pets#by_number", id: /\d{4}/
                  resources :pets do
                    get :lost, on: :collection
                  end
                  scope("v1") { draw :api }
                  mount Shop::Engine => "/shop"
                end
            """,
            "config/routes/api.rb": 'namespace(:api) { get "sso", to: "sso#show" }\n',
            "shop/config/routes.rb": "Shop::Engine.routes.draw { resource :cart }\n",
            "shop/app/controllers/shop/carts_controller.rb": "class CartsController\n def show; end\nend",
            "app/controllers/api/sso_controller.rb": "class API::SSOController < Base\nend\n",
            "app/controllers/base.rb": "class Base\n  def show; end\nend\n",
            "app/controllers/pets_controller.rb": """
                class PetsController < ApplicationController
                  before_action :load_pet, only: :update
                  def index; end
                  def by_number; end
                  def create
                    GroomJob.set(wait: 1).perform_later
                    redirect_to pets_path
                  end
                  def update = render(:index)
                  def destroy; end
                  private
                  def load_pet; end
                end
            """,
            "app/views/pets/index.html.erb": """
                <%# render "row" %>
                <%= render "row", template: @pet do %><%= badge(@pet) %><% end %>
                <%= button_to "Remove", pet_path(@pet), method: :delete %>
                <%= form_with model: @pet do |form| %><% end %>
                <form action="<%= pets_path %>" method="post"><%= @pet.age %> <%= Pet::LIMIT %>
            """,
            "app/views/pets/_row.html.haml": "- if badge(1)\n  %p= link_to 'Lost', lost_pets_path\n",
            "app/views/pets/lost.html.erb": "<p>None</p>\n",
            "app/helpers/pets_helper.rb": "module PetsHelper\n  def badge(pet); end\nend\n",
            "app/jobs/groom_job.rb": "class GroomJob < ApplicationJob\n  def perform; end\nend\n",
            "app/models/pet.rb": "class Pet < ApplicationRecord\n  LIMIT = 3\n  def age; end\nend\n",
            "app/models/person.rb": "class Person < ApplicationRecord\n  has_many :pets\nend\n",
            "lib/census.rb": "def people = Person.count\ndef animals = Person.new.pets\n",
            "db/schema.rb": 'create_table "people" do |t|\nend\ncreate_table "pets" do |t|\nend\n',
            "spec/requests/pets_spec.rb": 'it("adds") { post pets_path }\nit("adds") { post "/pets.json" }\n',
            "spec/pets_controller_spec.rb": "describe PetsController do\n  it { post :create }\nend\n",
        },
    )
    pets = "app/controllers/pets_controller.rb"
    assert app.handler("/pets/2024") == f"{pets}::PetsController.by_number"
    assert app.handler("/pets/lost") == "app/views/pets/lost.html.erb::lost.html.erb"
    assert app.handler("/v1/api/sso") == "app/controllers/base.rb::Base.show"
    assert app.handler("/shop/cart").endswith("CartsController.show")
    assert app.senders("POST /pets") == [
        "app/views/pets/index.html.erb:4",
        "app/views/pets/index.html.erb:5",
        "spec/pets_controller_spec.rb:2",
        "spec/requests/pets_spec.rb:1",
        "spec/requests/pets_spec.rb:2",
    ]
    assert app.links(pets) == [
        "3 template app/views/pets/index.html.erb::index.html.erb",
        "6 job app/jobs/groom_job.rb::GroomJob.perform",
        f"7 request {pets}::PetsController.index",
        f"9 call {pets}::PetsController.load_pet",
        "9 template app/views/pets/index.html.erb::index.html.erb",
    ]
    assert app.links("app/views/pets/index.html.erb") == [
        "2 template app/views/pets/_row.html.haml::_row.html.haml",
        "2 template app/helpers/pets_helper.rb::PetsHelper.badge",
        f"3 request {pets}::PetsController.destroy",
        f"4 request {pets}::PetsController.create?",
        f"4 request {pets}::PetsController.update?",
        f"5 request {pets}::PetsController.create",
        "5 template app/models/pet.rb::Pet.age?",
        "5 template app/models/pet.rb::Pet",
        "5 template app/models/pet.rb::Pet.LIMIT",
    ]
    assert app.links("app/views/pets/_row.html.haml") == [
        "1 template app/helpers/pets_helper.rb::PetsHelper.badge",
        "2 request app/views/pets/lost.html.erb::lost.html.erb",
    ]
    assert app.links("app/models/person.rb") == [
        "1 table db/schema.rb::people",
        "2 table app/models/pet.rb::Pet",
    ]

    def tables(location):
        return {step.symbol for step in app.palace.trace(location).steps if step.path == "db/schema.rb"}

    assert tables("lib/census.rb::people") == {"people"}  # an association only counts where it is used
    assert tables("lib/census.rb::animals") == {"people", "pets"}
