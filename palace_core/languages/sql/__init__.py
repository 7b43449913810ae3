from palace_core.syntax.language import Dialect, Language

SQL = Language("sql", "sql psql pgsql ddl", queries=(), dialect=Dialect(line_comments=(b"--",)))
