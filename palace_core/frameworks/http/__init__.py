"""Requests that no framework is needed to recognise: clients, forms, links, and strings shaped like a URL."""
