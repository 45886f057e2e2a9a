"""From material to knowledge. Only a build imports this package, and scikit-learn with it."""
