"""Names and summaries that a language model proposes and the host's confidence checks. docs/llm.md is the guide."""
