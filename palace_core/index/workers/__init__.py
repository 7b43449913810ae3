"""The processes in which parsers run, and what they work out about a file."""
