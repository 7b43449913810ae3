"""The routers of Go: net/http, chi, gin, echo, gorilla/mux and Fiber."""
