"""Flask, and Quart, which has the same API."""
