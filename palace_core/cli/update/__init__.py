"""Upgrading this installation: `sources` knows where it came from, `installers` what put it here."""
