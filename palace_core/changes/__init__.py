"""How code changes: the one model that reviews, verdicts and the check of docs share.

| Module | Job |
|---|---|
| `history/` | The commits that changed a symbol, and the commit that wrote each line |
| `symbol_diff` | Pairs every symbol of some changed files with what it became |
| `matcher` | Decides where a renamed or moved symbol went |
| `file_matcher` | Decides which file a renamed file was |
| `scoring` | The evidence that one symbol became another, as a number |
| `trees` | The repository's files, on disk or at a commit |
| `listing`, `committed` | A tree's paths; reading files from a commit |
| `parser` | Cached questions to the parser, such as whether two texts are the same code |
| `parsed_file` | One version of a file, and of each definition in it |
| `similarity` | How alike two texts are, by their words |

Each imports only from the rows below it. Nothing here knows about learnings or documents.
"""
