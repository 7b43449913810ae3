"""The frameworks, databases and other parts that a project's manifests name."""

import re

# Each part's name, how manifests spell it, and what it makes of a project, if anything. Frameworks that are
# built on others come first.
_PARTS = (
    ("React Native", r'"(expo|react-native)"', "app"),
    ("Next.js", r'"next"', "app"),
    ("Nuxt", r'"nuxt"', "app"),
    ("Astro", r'"astro"', "site"),
    ("Docusaurus", r'"@docusaurus/core"', "site"),
    ("Electron", r'"electron"', "app"),
    ("Angular", r'"@angular/core"', "app"),
    ("SvelteKit", r'"@sveltejs/kit"', "app"),
    ("Svelte", r'"svelte"', "app"),
    ("Vue", r'"vue"', "app"),
    ("React", r'"react-dom"', "app"),
    ("Spring Boot", r"spring-boot", "service"),
    ("FastAPI", r'(?im)(^|")fastapi[^\w-]', "service"),
    ("ASP.NET", r"Microsoft\.NET\.Sdk\.Web", "service"),
    ("Flutter", r"sdk: flutter", "app"),
    ("Django", r'(?im)(^|")django[^\w-]', ""),
    ("Django REST framework", r"djangorestframework", ""),
    ("Flask", r'(?im)(^|")flask[^\w-]', ""),
    ("Rails", r"""gem ["']rails["']""", ""),
    ("Laravel", r'"laravel/framework"', ""),
    ("Symfony", r'"symfony/(framework-bundle|symfony)"', ""),
    ("NestJS", r'"@nestjs/core"', ""),
    ("Express", r'"express"', ""),
    ("Fastify", r'"fastify"', ""),
    ("Hono", r'"hono"', ""),
    ("Blazor", r"Sdk\.BlazorWebAssembly", ""),
    ("chi", r"go-chi/chi\S* v\S+\n", ""),
    ("Gin", r"gin-gonic/gin v\S+\n", ""),
    ("Echo", r"labstack/echo\S* v\S+\n", ""),
    ("axum", r"(?m)^axum\b", ""),
    ("Phoenix", r"\{:phoenix,", ""),
    ("tRPC", r'"@trpc/server"', ""),
    ("gRPC", r'golang\.org/grpc v\S+\n|grpcio|"@grpc/|Grpc\.AspNetCore|io\.grpc', ""),
    ("GraphQL", r"""["']graphql["']|graphene|strawberry-graphql|gqlgen""", ""),
    ("SQLAlchemy", r'(?im)(^|")sqlalchemy[^\w-]', ""),
    ("Prisma", r'"@prisma/client"', ""),
    ("Drizzle", r'"drizzle-orm"', ""),
    ("TypeORM", r'"typeorm"', ""),
    ("Doctrine", r'"doctrine/orm"', ""),
    ("JPA", r"data-jpa", ""),
    ("Entity Framework", r"EntityFrameworkCore", ""),
    ("PostgreSQL", r"""psycopg|asyncpg|["']pg["']|lib/pq|jackc/pgx|org\.postgresql|Npgsql""", ""),
    ("MySQL", r"""(?i)mysqlclient|pymysql|["']mysql2?["']|go-sql-driver/mysql|mysql-connector""", ""),
    ("SQLite", r"sqlite3|modernc\.org/sqlite|rusqlite", ""),
    ("MongoDB", r'"mongo(ose|db)"|pymongo|mongo-driver', ""),
    ("Redis", r"""(?m)(^|["'])(io)?redis[^\w-]|go-redis|predis""", ""),
    ("Celery", r'(?im)(^|")celery[^\w-]', ""),
    ("Sidekiq", r"sidekiq", ""),
    ("BullMQ", r'"bullmq"', ""),
)


def stack_of(manifests: str) -> tuple[str, ...]:
    """Return the names of the known frameworks and tools that the text of some manifests mentions."""
    return tuple(name for name, pattern, _ in _PARTS if re.search(pattern, manifests))


def kind_of_project(manifests: str) -> str | None:
    """Return words such as "Vue app" for the project that has these manifests."""
    return next(
        (f"{name} {kind}" for name, pattern, kind in _PARTS if kind and re.search(pattern, manifests)), None
    )
