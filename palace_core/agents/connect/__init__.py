"""Registering the server and the hook with coding agents, in the project's own files.

`clients` says what each agent reads and `launcher` which command it should run. `json_config`,
`toml_config` and `instructions` add our part to a text or take it out. `drafts` holds those edits until
all of a client's have succeeded, and `connector` runs the whole.
"""
