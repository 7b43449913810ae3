"""The workbench, and the `palace` command's entry point.

`app` is the Textual app, and `screen` holds its `views`. A view turns the core's records into rows and pages,
which `widgets` draw one visible line at a time. `keys` is the one table of actions, from which every class
takes its bindings. Widgets and views ask for what they cannot do themselves through `messages`.

The interface's thread never calls the core. `workers` do, and `monitor` keeps the index fresh and publishes
the `state` that all views show.
"""
