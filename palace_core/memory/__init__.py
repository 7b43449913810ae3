"""Memory: learnings, which are checked against the code whenever they are read.

| Module | Job |
|---|---|
| `service` | `Memory`, which `Palace` holds; it adds learnings to search results |
| `learnings`, `corridors` | The public `Palace.learnings` and `Palace.corridors` |
| `creation`, `editor` | Adding a learning; confirming, editing, retiring, sharing and forgetting one |
| `verification`, `counts`, `reports` | `verify --learnings`; the counts by verdict; their records |
| `transfer` | Export and import |
| `persistence`, `redaction` | Writing a change wherever the learning is kept; what a shared file may hold |
| `recall/` | Finding and ranking learnings |
| `stores` | Every place where learnings are kept, and the view of them that one operation reads |
| `committed_changes` | Taking in what new commits did to shared learnings |
| `anchors/` | Tying a learning to code, and judging whether that code has changed |
| `storage/` | Databases, the journal and shared files |
| `file_names` | The names of memory's files, and whether any exists |

Each imports only from the rows below it. The `Learning` record is in `palace_core.learning`.
"""
