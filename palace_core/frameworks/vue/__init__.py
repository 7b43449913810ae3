"""Vue, the JavaScript framework for components, and Nuxt."""
