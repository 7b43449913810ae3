"""Where learnings are kept: the database, its journal, the shared files and the personal store."""
