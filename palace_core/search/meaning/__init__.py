"""Comparing texts by what they mean, with a small language model that runs on the CPU.

`model` decides whether the model can be used, and is the door for the rest of the program. `source` finds its
files, `download` fetches them, and `encoder` runs them. `texts` says what the model reads of a file or a
passage, and `similarity` compares those with a query. `background` makes their vectors ahead of time.

A vector depends only on the model and on one text, so an answer never depends on what is cached.
"""
