"""Articles, captions and what stands in them. Offsets are code points, end exclusive."""
