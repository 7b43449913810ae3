"""Why code is as it is: commit messages, decision records, agents' instructions and comments, read in place.

| Module | Job |
|---|---|
| `service` | The object that `Palace` holds: kept answers, and waiting for history no longer than asked |
| `sources` | Finding one reason again, to keep it as a learning |
| `by_words` | The reasons that answer a query, and where a commit's lines live today |
| `undone` | The explained fixes that a change takes away |
| `by_place` | The reasons for a symbol, some lines or a file |
| `messages`, `comments`, `passages` | What a commit's message, a comment or a document says about some code |
| `wording` | Whether a text explains anything, and which issue it names |
| `tokens` | The words and operators that a commit brought to a file |
| `subjects` | The code that a typed location means |

Nothing here writes to memory. Which commit wrote a line is decided in `changes.history`.
"""
