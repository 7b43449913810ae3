"""The headless commands.

`table` lists them and `parser` reads their arguments; `main` runs one and owns errors and exit codes.
A module in `commands` has `configure(parser)` and `run(args, out)`, and is imported only when it is the
one asked for. All printing goes through `output`. `opening` finds the palace and reads typed paths.
"""
