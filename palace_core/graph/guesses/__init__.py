"""Judging the references that cannot be resolved: which definitions each is likely to mean."""
