"""What is on disk around the code: the root, settings, guardrails, rooms and playbooks.

`root` finds the workspace. `config`, `settings` and `manifests` read the curated files into `records`, `lint`
checks them and `scaffold` writes them. `rooms` places a file in a room, `derive` makes up rooms where none
are written, and `roles` says whether a path is a test, a document and so on.
"""
