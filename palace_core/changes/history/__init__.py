"""Following code back through the commits.

| Module | Job |
|---|---|
| `revisions` | The commits that changed a symbol, some lines or a file |
| `symbols` | What one definition was before a commit |
| `blame` | The commit that wrote each line, whatever moved or reformatted it since |
| `file_history` | The versions of files, read from git as they are needed, and where a file came from |
| `line_map` | Which line of one version is which line of another |

Git only lists the commits that changed a file. The comparing is done here, so that formatting never counts.
"""
