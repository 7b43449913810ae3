"""`palace hook`, through which memory reaches an agent that never calls a tool.

`run` guards the agent against anything going wrong here. `events` reads what the clients send, with `shell`
for a command's text. `answers` deals with the events that need no database, by asking `watch` whether any
anchored file has changed. Only then is `advice` imported, which opens the palace and decides what to say.
`fixes` adds the warning that an edit undoes an explained fix, and `messages` words breakage.
"""
