"""Translation keys, and the catalogues that give their labels."""
