"""The default algorithm for thousands of documents. docs/discover.md explains it."""
