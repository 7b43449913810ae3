"""tRPC."""
