"""The protocols of elasticsearch-carrot2 and of the Carrot2 Document Clustering Server."""
