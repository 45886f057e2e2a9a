"""The way of a request: documents, corpus, groups, labels, measures, result."""
