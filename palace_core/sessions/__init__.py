"""Sessions: who worked here, what they did, and the version of each file that they saw.

`sessions` is the public `Palace.sessions`, and `records` what it returns. `tables` and `seen_files` hold the
SQL, on memory's database. `process` finds the agent process, so that its hook and server share a session.
"""
