"""pytest, the Python test runner."""
