"""The workbench, and the `palace` command's entry point.

`app` holds the views and hands each key to an action of the table in `keys`. `views` turn the core's records
into rows and pages, which `widgets` draw a visible line at a time. The interface's thread never calls the
core: `jobs` asks it questions, and `live` keeps the index fresh and reports how things stand.
"""
