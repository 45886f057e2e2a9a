"""What every layer uses: errors, limits, the deadline, array idioms and whole-file writes."""
