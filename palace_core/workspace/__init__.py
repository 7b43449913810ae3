"""What is on disk around the code: the root, settings, guardrails, rooms and playbooks.

`root` finds the workspace and `folders` says where generated files go. `jsonc` reads curated files,
which `config` and `manifests` turn into records. `rooms` places a file in a room, `derive` makes up
rooms where none are written, and `scaffold` writes them. `git` is the only place that runs git.
"""
