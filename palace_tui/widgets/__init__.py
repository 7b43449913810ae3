"""The parts that views are made of. They draw only the visible lines, and never read text as markup."""
