"""The original Go tool's stored data: `databases` reads its memory, and `memory` stores what was read."""
