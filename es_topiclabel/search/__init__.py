"""Topics for a search on Elasticsearch or OpenSearch."""
