"""Registering the server and the hook with coding agents, in the project's own files.

`clients` says what each agent reads and `launcher` which command it should run. `json_config`,
`toml_config` and `instructions` add our part to a text or take it out. `drafts` holds those edits until
all of a client's have succeeded, and `connector` runs the whole.
"""

from palace_core.agents.connect.clients import CLIENTS, Client, detect, named
from palace_core.agents.connect.connector import Outcome, connect, disconnect
from palace_core.agents.connect.launcher import ON_PATH, find_launcher

__all__ = [
    "CLIENTS",
    "ON_PATH",
    "Client",
    "Outcome",
    "connect",
    "detect",
    "disconnect",
    "find_launcher",
    "named",
]
