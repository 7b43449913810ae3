"""Every call to git. `process` runs it; the other modules each ask one kind of question."""
