"""The routers that run in a browser: React Router, TanStack Router, Vue Router and Angular's."""
