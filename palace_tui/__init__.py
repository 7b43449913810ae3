"""The workbench, and the `palace` command's entry point.

`app` is the Textual app, and `screen` holds its `views`. A view turns records into rows and `pages`,
made of the text in `styling`. `widgets` draw them one visible line at a time. `keys` is the table of actions,
from which every class takes its bindings. Widgets and views ask the screen for work through `messages`.
`desktop` reaches the clipboard and the editor, and `web` serves the workbench to a browser.

The interface's thread never calls the core. `workers` do, and `monitor` keeps the index fresh and publishes
the `state` that all views show.
"""
