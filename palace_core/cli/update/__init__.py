"""Upgrading this installation.

`sources` knows where it came from, `installers` what put it here, and `files_in_use` makes way on Windows.
"""
