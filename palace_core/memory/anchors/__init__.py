"""Tying a learning to code, and judging whether that code is still the same.

`resolving` turns a typed location into an anchor, and `inference` finds anchors in a learning's text.
`verdicts` judges one anchor, and asks `following` where moved code went; `judgement` combines the anchors of
a learning. All read the code through `working_tree`, and compare it with the measures in `similarity`.
"""
