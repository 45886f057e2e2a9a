"""Text is analysed here, once, into a read-only corpus of arrays."""
