"""Traces: `walk` visits links by breadth, and `tracer` decides which of them to follow and to show.

`controls` finds the button or form that a label is on.
"""
