"""Finding learnings, by their words or by the code that they are about, and ranking them."""
