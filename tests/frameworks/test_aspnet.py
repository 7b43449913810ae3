from tests.frameworks.linked import linked

PROJECT = '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>'


def test_routes_come_from_attributes_conventions_groups_and_pages(repo):
    app = linked(
        repo,
        {
            "Web.csproj": PROJECT,
            "Program.cs": """
                var app = builder.Build();
                app.MapControllerRoute("b", "blog/{*article}", new { controller = "Home", action = "Read" });
                app.MapControllerRoute("areas", "{area:exists}/{controller}/{action=Index}");
                app.MapControllerRoute("default", "{controller:slugify=Home}/{action:slugify=Index}/{id?}");
                app.MapGroup("/v1").RequireAuthorization().MapToys();
                """,
            "Toys.cs": """
                public static class Toys {
                    public static RouteGroupBuilder MapToys(this IEndpointRouteBuilder app) {
                        var toys = app.MapGroup("toys");
                        toys.MapGet("/{id:int}", Show);
                        return toys;
                    }
                    static int Show(int id) => id;
                }
                """,
            "Controllers/Bases.cs": """
                [Route("api/[controller]")]
                public abstract class ApiController<T> : ControllerBase {
                    [HttpDelete("{id}")] public virtual void Drop(int id) {}
                }
                [Area("Admin")]
                public abstract class AdminController : Controller {}
                """,
            "Controllers/PetsController.cs": """
                public class PetsController : ApiController<Pet> {
                    [HttpGet] public void List() {}
                    [HttpPost("[action]")] public void FeedAsync() {}
                    [Route("~/animals"), HttpPut] public void Change() {}
                    public override void Drop(int id) {}
                    [NonAction] public void Help() {}
                }
                public class UsersController : AdminController {
                    public void Index() {}
                }
                """,
            "Controllers/HomeController.cs": """
                public class HomeController : Controller {
                    public IActionResult Index() => View(model);
                    [HttpPost, ActionName("SignUp")] public IActionResult Join() {
                        return RedirectToAction(nameof(Index));
                    }
                    [HttpGet] public void Read() {}
                    private void Hidden() {}
                }
                """,
            "Views/Home/Index.cshtml": """
                @model Shop.Pet
                <form asp-action="signup"><partial name="_Menu" />
                <a href="@Url.Action("Index", "Users", new { area = "Admin" })">@Model.Nick</a>
                <button asp-page="/Cart/Index" asp-page-handler="Clear">
                """,
            "Views/Shared/_Menu.cshtml": "<nav></nav>",
            "Pet.cs": "public class Pet {\n  public string Nick { get; set; }\n}\n",
            "Pages/Cart/Index.cshtml": '\ufeff@page\n<form method="post"></form>\n',
            "Pages/Cart/Index.cshtml.cs": """
                public class IndexModel : PageModel {
                    public void OnPost() {}
                    public void OnPostClearAsync() {}
                }
                """,
            "Pages/Counter.razor": """
                @page "/counter/{start:int?}"
                <Badge />
                @code { void Load() { Http.GetFromJsonAsync<Pet[]>("api/pets"); } }
                """,
            "Badge.razor": "<b></b>",
        },
    )
    assert set(app.routes()) == {
        "GET /v1/toys/{id} Toys.Show",
        "GET /api/Pets PetsController.List",
        "POST /api/Pets/Feed PetsController.FeedAsync",
        "DELETE /api/Pets/{id} PetsController.Drop",
        "PUT /animals PetsController.Change",
        "ANY /Admin/Users[/Index] UsersController.Index",
        "ANY [/home[/index[/{id}]]] HomeController.Index",
        "POST /home/sign-up[/{id}] HomeController.Join",
        "GET /home/read[/{id}] HomeController.Read",
        "GET /blog/{*article} HomeController.Read",
        "GET /Cart[/Index] Index.cshtml",
        "POST /Cart[/Index] IndexModel.OnPost",
        "POST /Cart[/Index]?handler=Clear IndexModel.OnPostClearAsync",
        "GET /counter[/{start}] Counter.razor",
    }
    assert app.handler("/") == "Controllers/HomeController.cs::HomeController.Index"
    assert app.handler("POST /cart?handler=clear").endswith("OnPostClearAsync")
    assert app.senders("POST /cart") == ["Pages/Cart/Index.cshtml:2"]
    assert app.links("Controllers/HomeController.cs") == [
        "2 template Views/Home/Index.cshtml::Index.cshtml",
        "4 request Controllers/HomeController.cs::HomeController.Index",
    ]
    assert app.links("Views/Home/Index.cshtml") == [
        "1 template Pet.cs::Pet",
        "2 request Controllers/HomeController.cs::HomeController.Join",
        "2 template Views/Shared/_Menu.cshtml::_Menu.cshtml",
        "3 request Controllers/PetsController.cs::UsersController.Index",
        "3 template Pet.cs::Pet.Nick?",
        "4 request Pages/Cart/Index.cshtml.cs::IndexModel.OnPostClearAsync",
    ]
    assert app.links("Pages/Counter.razor") == [
        "2 template Badge.razor::Badge.razor",
        "3 request Controllers/PetsController.cs::PetsController.List?",
    ]


def test_a_request_leads_through_its_handler_to_a_table(repo):
    app = linked(
        repo,
        {
            "Web.csproj": PROJECT,
            "PetsController.cs": """
                public class PetsController : Controller {
                    [HttpPost("pets")] public void Add([FromBody] AddPet command) {
                        mediator.Send(command);
                    }
                }
                """,
            "Handler.cs": """
                public class Handler(IRepository<Pet> pets, Shop shop) : IRequestHandler<AddPet, int> {
                    public int Handle(AddPet request) {
                        pets.AddAsync(null);
                        shop.Set<Toy>().Add(null);
                    }
                }
                """,
            "Toy.cs": "public class Toy {}",
            "Shop.cs": """
                public class Shop : DbContext {
                    public DbSet<Pet> Pets { get; set; }
                    public DbSet<Toy> Toys => Set<Toy>();
                    void OnModelCreating(ModelBuilder builder) {
                        builder.Entity<Toy>().ToTable("Playthings");
                    }
                }
                """,
            "Migrations/First.cs": """
                class First {
                    void Up(MigrationBuilder migrationBuilder) {
                        migrationBuilder.CreateTable(name: "Pets", columns: null);
                        migrationBuilder.CreateTable(name: "Playthings", columns: null);
                    }
                }
                """,
        },
    )
    steps = app.palace.trace("POST /pets").steps
    assert [step.symbol for step in steps if step.via == "job"] == ["Handler.Handle"]
    assert {"pets", "playthings"} <= {step.symbol for step in steps if step.via == "table"}
