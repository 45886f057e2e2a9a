"""What host and plugins agree on: the four kinds of method, the hooks, and what a method may ask of a request."""
