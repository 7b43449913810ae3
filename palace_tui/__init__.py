"""The workbench, and the `palace` command's entry point.

`app` is the Textual app, and `screen` holds its `views`. A view shows one of the `subjects`, and turns
records into rows and `pages`, made of the text in `styling`. `widgets` draw them one visible line at a time.
`keys` is the table of actions; those that work in every view are in `actions`. Widgets and views ask the
screen for work through `messages`, and `trail` remembers where the user has been. `desktop` reaches the
clipboard and the editor, and `web` serves the workbench to a browser.

The interface's thread never calls the core. `workers` do, `monitor` keeps the index up to date and publishes
the `state` that all views show, and `recorder` keeps what the user searched for and read.
"""
