"""Rules that link a table's migrations and models with the code that queries it."""

from palace_core.frameworks.tables.models import (
    diesel_tables,
    django_migrations,
    django_models,
    django_reverse_relations,
    go_models,
    prisma_calls,
    prisma_models,
    script_models,
    sqlalchemy_models,
)
from palace_core.frameworks.tables.sql import (
    built_migrations,
    built_queries,
    named_queries,
    queries_in_strings,
    schema_in_strings,
    sql_in_files,
)

__all__ = [
    "built_migrations",
    "built_queries",
    "diesel_tables",
    "django_migrations",
    "django_models",
    "django_reverse_relations",
    "go_models",
    "named_queries",
    "prisma_calls",
    "prisma_models",
    "queries_in_strings",
    "schema_in_strings",
    "script_models",
    "sql_in_files",
    "sqlalchemy_models",
]
