"""One folder for each language. `syntax.languages` is the registry that loads them."""
