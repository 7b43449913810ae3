"""Angular's components and templates."""
