"""Where documents come from: engine hits, records, files and the embedded search."""
