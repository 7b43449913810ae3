"""Sinatra: routes, namespaces and views."""
