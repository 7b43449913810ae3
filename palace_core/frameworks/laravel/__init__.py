"""Laravel, and its Blade templates."""
