"""The full-screen workbench, and the `palace` entry point."""
