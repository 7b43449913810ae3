"""The views: Search, Rooms, Verify, and the three tabs of History."""
