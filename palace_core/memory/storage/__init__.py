"""Where learnings are kept.

`documents` defines a stored learning and its JSON. `store` opens `memory.db` or the personal store: `paths`
says where, `database` connects, `migrations` and `upgrades` make its tables, and `journal`
keeps a second copy. `repository` reads learnings from a database, `writes` changes them, and `activity_log`
records who did. `shared_files` reads and writes `.palace/learnings/`, through `cache` and
`shared_text`. `ledger` holds what is true of them on every branch, with changes in the form of `amendments`.
"""
