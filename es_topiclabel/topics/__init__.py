"""From named groups to a topic set, and from a topic set back to groups."""
