"""Routes, URL helpers, templates, tables and events in Laravel and Symfony."""

from tests.frameworks.linked import linked


def test_laravel_is_followed_from_a_view_to_a_table(repo):
    app = linked(
        repo,
        {
            "composer.json": '{"require": {"laravel/framework": "^11"}}',
            "bootstrap/app.php": """
                <?php Application::configure()->withRouting(
                    web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php', apiPrefix: 'v2');
            """,
            "routes/web.php": r"""
                <?php use App\Http\PetController;
                Route::fallback(fn () => abort(404));
                Route::prefix('admin')->name('admin.')->group(function () {
                    Route::controller(PetController::class)->group(function () {
                        Route::get('pets/{pet:id}/edit', 'edit')->whereNumber('pet')->name('edit');
                    });
                    require __DIR__.'/more.php';
                });
                Route::view('/pets', 'pets.index');
            """,
            "routes/more.php": r"""
                <?php Route::group(['namespace' => 'App\Http', 'as' => 'pets.'], function () {
                    Route::match(['put', 'post'], 'save', ['uses' => 'PetController@store', 'as' => 'save']);
                    Route::get('ping', 'PetController');
                });
            """,
            "routes/api.php": r"""
                <?php Route::apiResource('owners.pets', \App\Http\PetController::class)
                    ->only(['store', 'destroy'])->shallow();
            """,
            "app/Http/PetController.php": r"""
                <?php namespace App\Http;
                class PetController {
                    function __invoke() {}
                    function edit() { view('pets.index', [config('pets.page.size')]); }
                    function store() { Groom::dispatch(); event(new Born); to_route('admin.edit'); }
                    function destroy() { DB::table('pets as p')->delete(); }
                }
            """,
            "app/Jobs/Groom.php": "<?php class Groom implements ShouldQueue { function handle() {} }",
            "app/Listeners/Greet.php": "<?php namespace Listeners; class G { function handle(Born $e) {} }",
            "app/Models/Pet.php": "<?php class Pet extends Model { function age() {} }",
            "app/helpers.php": "<?php\nfunction userCan($what) {}",
            "config/pets.php": "<?php return ['page' => [\n'size' => 3]];",
            "database/migrations/1_pets.php": "<?php Schema::create('pets', function ($table) {\n});",
            "resources/views/pets/index.blade.php": """
                @extends('layout') {{-- @include('layout') --}}
                @forelse($pets as $pet) @if(userCan('edit :)')) <x-pet-row :age="$pet->age()" /> @endif
                <form action="{{ route('admin.pets.save') }}" method="post">@method('PUT')</form>
                <a href="{{ url("admin/pets/{$pet->id}/edit") }}"><a href="{{ url('/pets') }}/7">
                <a href="{{ $pet->url('/edit') }}"></a>
            """,
            "resources/views/layout.blade.php": "<script>fetch('/v2/pets/7', {method: 'DELETE'})</script>",
            "resources/views/components/pet-row.blade.php": "<tr></tr>",
            "tests/PetTest.php": """
                <?php class PetTest { function test_it() {
                    $this->actingAs($user)->deleteJson('/v2/pets/' . $pet->id);
                    $this->call('DELETE', route('pets.destroy', $pet));
                } }
            """,
        },
    )
    assert sorted(route.rpartition(".")[0].rpartition(" ")[0] for route in app.routes("PetController")) == [
        "DELETE /v2/pets/{pet}",
        "GET /admin/pets/{pet}/edit",
        "GET /admin/ping",
        "POST /admin/save",
        "POST /v2/owners/{owner}/pets",
        "PUT /admin/save",
    ]
    pets = "app/Http/PetController.php::App.Http.PetController"
    assert app.handler("/admin/ping") == f"{pets}.__invoke"
    assert app.handler("/admin/pets/rex/edit").startswith("routes/web.php")
    assert app.handler("/pets").endswith("index.blade.php")
    assert app.senders("DELETE /v2/pets/7") == [
        "resources/views/layout.blade.php:1",
        "tests/PetTest.php:2",
        "tests/PetTest.php:3",
    ]
    assert app.links("resources/views/pets/index.blade.php") == [
        "1 template resources/views/layout.blade.php::layout.blade.php",
        "2 template app/helpers.php::userCan",
        "2 template resources/views/components/pet-row.blade.php::pet-row.blade.php",
        "2 template app/Models/Pet.php::Pet.age?",
        f"3 request {pets}.store",
        f"4 request {pets}.edit",
        f"5 request {pets}.edit?",
    ]
    assert app.links("app/Http/PetController.php") == [
        "4 template resources/views/pets/index.blade.php::index.blade.php",
        "4 key config/pets.php::pets.page.size",
        "5 job app/Jobs/Groom.php::Groom.handle",
        "5 job app/Listeners/Greet.php::Listeners.G.handle",
        f"5 request {pets}.edit",
        "6 table database/migrations/1_pets.php::pets",
    ]
    assert app.links("app/Models/Pet.php") == ["1 table database/migrations/1_pets.php::pets"]


def test_symfony_composes_imports_attributes_and_annotations(repo):
    app = linked(
        repo,
        {
            "composer.json": '{"require": {"symfony/framework-bundle": "^7"}}',
            "config/routes.yaml": r"""
                api:
                  resource: {path: ../src/Controller/Api/, namespace: App\Controller\Api}
                  prefix: /api
                  name_prefix: api_
                home:
                  path: /{page}
                  controller: App\Controller\PetController::list
                  defaults: {page: 1}
                  requirements: {page: '\d+'}
            """,
            "src/Controller/Api/VetController.php": r"""
                <?php /** @Route("/vets") */
                class VetController {
                    /**
                     * @Route("/{id}", name="vet", methods={"PUT"},
                     *     requirements={"id"="\d+"})
                     */
                    public function save() {}
                }
            """,
            "src/Controller/PetController.php": r"""
                <?php namespace App\Controller;
                #[Route('/pets')]
                class PetController {
                    #[Route('/{slug}', methods: ['GET'])]
                    public function show() { return $this->render('pet.html.twig'); }
                    #[Route(path: '/all/{page<\d+>}', name: 'all', priority: 2)]
                    public function list(int $page = 1) {
                        $this->bus->dispatch(new Groom($this->em->getRepository(Pet::class)));
                        $this->events->dispatch($event, Events::SEEN);
                        return $this->redirectToRoute('app_pet_show');
                    }
                }
            """,
            "src/Pet.php": r"<?php #[ORM\Entity] #[ORM\Table(name: '`pets`')] class Pet {}",
            "src/Groomer.php": "<?php #[AsMessageHandler] class Groomer { function __invoke(Groom $it) {} }",
            "src/Counter.php": """
                <?php class Counter {
                    static function getSubscribedEvents() { return [Events::SEEN => ['count', 5]]; }
                    function count() {}
                    function getFilters() { return [new TwigFilter('counted', [$this, 'count'])]; }
                }
            """,
            "templates/pet.html.twig": """<a href={{path('api_vet')}} data-method="put">{{ a|counted }}""",
            "tests/VetTest.php": "<?php $client->request('PUT', '/api/vets/' . $vet->getId());",
        },
    )
    pets = "src/Controller/PetController.php::App.Controller.PetController"
    assert app.handler("/") == app.handler("/3") == app.handler("/pets/all") == f"{pets}.list"
    assert app.handler("/pets/rex") == f"{pets}.show"
    assert app.handler("PUT /api/vets/rex") is None
    assert app.senders("PUT /api/vets/7") == ["templates/pet.html.twig:1", "tests/VetTest.php:1"]
    assert app.links("src/Controller/PetController.php") == [
        "5 template templates/pet.html.twig::pet.html.twig",
        "8 job src/Groomer.php::Groomer.__invoke",
        "8 table src/Pet.php::Pet",
        "9 job src/Counter.php::Counter.count",
        f"10 request {pets}.show",
    ]
    assert "1 template src/Counter.php::Counter.count" in app.links("templates/pet.html.twig")
