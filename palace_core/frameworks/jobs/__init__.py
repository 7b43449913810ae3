"""Jobs and events that are dispatched by name."""
