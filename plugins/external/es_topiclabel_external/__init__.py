"""The external methods."""
