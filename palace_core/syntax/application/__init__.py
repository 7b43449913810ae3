"""What one file says about the application: its routes, its requests, and the keys that it provides and uses.

A framework's `rules.py` holds functions that `rules.rule` marks. Each is given a `source.Source`, finds code
in it as expressions or `markup`, and records `facts`. `patterns` reads the ways in which frameworks write a
route's path, and `routers` follows routers that are built by calls.

Nothing here looks at a second file: `palace_core.graph.application` joins the facts of all of them.
"""
