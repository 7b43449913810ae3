"""Jinja, and the template languages that share its syntax: those of Django, Twig and Nunjucks."""
