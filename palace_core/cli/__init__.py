"""The headless commands.

`table` lists them and `parser` reads their arguments; `main` runs one and owns errors and exit codes.
A module in `commands` has `configure(parser)` and `run(args, out)`, and is imported only when it is the
one asked for. `workspace` opens the palace and reads typed paths.

All printing goes through `output`. `drawing` and `markdown` draw the reports of `palace_core.present`;
`formats` and `annotations` write for editors and for GitHub Actions.
"""
