"""Finding out which files there are and which have changed, without reading them."""
