"""The links that are made of strings: requests to routes, and keys such as templates and tables.

`store` keeps each file's facts from `syntax.application`, and `updating` keeps them current. `composition`
puts routers, mounts and prefixes together into whole routes, with `targets` to find their handlers. `urls`
compares a request with a pattern, and `route_table` chooses among the routes that match. `keys` finds
where a key is defined. `links.Application` is the one join of what files provide with what they consume, and
the way in.

No module here names a language or a framework.
"""
