"""Every command of the core, in the order that help lists them."""

from typing import NamedTuple


class Command(NamedTuple):
    """`module` has `configure` and `run`, or `configure_NAME` and `run_NAME` if it serves several."""

    name: str
    module: str
    section: str
    summary: str
    reports: bool = True  # whether it takes --json


def _section(title: str, *rows: tuple[str, str, str]) -> list[Command]:
    silent = ("serve", "hook", "lsp", "completion")
    return [
        Command(name, f"palace_core.cli.commands.{module}", title, summary, name not in silent)
        for name, module, summary in rows
    ]


COMMANDS = (
    *_section(
        "Find",
        ("ask", "ask", "Search the repository in words, or for exact text"),
        ("symbol", "symbol", "Show a definition with its uses, or a file's outline"),
        ("history", "history", "Show the commits that changed a symbol, through renames and moves"),
        ("impact", "impact", "Show what a change could break, and which tests to run"),
        ("routes", "routes", "List the routes, with their handlers, senders and tests"),
        ("trace", "trace", "Follow a request or a symbol through the application"),
        ("rooms", "rooms", "List the rooms, or show one"),
        ("map", "map", "Show the stack, how to run it, its routes and models, and the rooms"),
        ("playbooks", "rooms", "List the playbooks, or show one"),
        ("collect", "collect", "Gather a context pack for a goal, a diff or a playbook"),
    ),
    *_section(
        "Remember",
        ("learn", "learn", "Record a learning, anchored to code"),
        ("recall", "learn", "Find learnings with their verdicts, and the reasons for code"),
        ("learnings", "learnings", "Show, confirm, edit, retire, share or export learnings"),
        ("session", "session", "Start, end, list and log sessions"),
        ("corridor", "corridor", "Reach other projects and your personal learnings"),
    ),
    *_section(
        "Keep it true",
        ("review", "review", "Show what a branch changes, and what that puts in doubt"),
        ("status", "status", "Show how the workspace stands"),
        ("scan", "scan", "Update the index"),
        ("verify", "verify", "Check the index, the shared learnings or the docs against the code"),
        ("why", "why", "Say why a file is or is not indexed, and in which room"),
        ("lint", "curated", "Check the config, rooms and playbooks"),
    ),
    *_section(
        "Set up",
        ("init", "curated", "Write the config, the derived rooms and a starter playbook"),
        ("connect", "connect", "Register the MCP server and the hook with a coding agent"),
        ("serve", "servers", "Run the MCP server on standard input and output"),
        ("hook", "servers", "Answer one event from a coding agent's hook"),
        ("lsp", "servers", "Run the language server on standard input and output"),
        ("completion", "completion", "Print a completion script for bash, zsh or fish"),
        ("update", "update", "Upgrade from the source that this was installed from"),
    ),
)
