"""The tabs of the Decisions page."""
