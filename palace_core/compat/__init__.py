"""The original Go tool: `databases` reads its memory, `commands` and `tools` map its names to ours.

This package only translates. It sits below `memory`, which stores what `databases` has read.
"""
