"""Whole collections: discovering their topics, and tagging every document. docs/discover.md is the guide."""
