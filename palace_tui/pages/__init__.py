"""Records and diffs, drawn as the rows and pages that several views show."""
