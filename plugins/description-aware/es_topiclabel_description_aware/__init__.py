"""The description-aware methods."""
