"""Styled text within a line: its runs, common phrases, syntax colours, and the names that can be followed."""
