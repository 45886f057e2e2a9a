"""The description-centric methods."""
