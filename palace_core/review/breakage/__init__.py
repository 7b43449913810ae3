"""What an edit has just broken, for a hook that has a moment and may not scan.

`edits` compares a file's two versions, and mostly ends the matter. `search` lays the files that differ over
the index and asks about routes, and `references` resolves each use of a name before and after the edit.
"""
