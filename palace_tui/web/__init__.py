"""The workbench in a browser: the server, its page, and the place to return to after a reload."""
