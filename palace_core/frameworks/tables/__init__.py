"""Database tables: SQL, migrations, and the models and query builders of several libraries."""
