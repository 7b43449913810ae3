"""Registering the server and the hook with coding agents, in a project's files or in the user's own.

`clients` says what each agent reads, `launcher` which command it should run, and `parts` what we add to its
settings. `json_config`, `toml_config`, `plugin` and `instructions` add a part to a text or take it out.
`drafts` holds those edits until all of a client's have succeeded, and `connector` runs the whole.

`checks` says whether a set-up works: `probes` starts what is registered, and `trust` reads what the user
has told the client to allow.
"""
