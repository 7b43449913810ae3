"""`palace hook`, through which memory reaches an agent that never calls a tool.

`run` guards the agent against anything going wrong here, `events` reads what the clients send, and
`answers` decides what to say. The agent waits for this after every read and edit, so it imports little.
"""
