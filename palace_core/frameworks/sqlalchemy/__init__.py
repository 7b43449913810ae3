"""SQLAlchemy, the Python database toolkit."""
