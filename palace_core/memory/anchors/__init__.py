"""Tying a learning to code, and judging whether that code is still the same."""
