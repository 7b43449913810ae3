"""Text in, facts out: parsing, definitions and canonical forms. Nothing here knows of a database."""
