"""Real components for tests and benchmarks."""
