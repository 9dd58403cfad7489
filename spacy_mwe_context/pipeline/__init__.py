"""What spaCy sees: the factories, span attributes, merging and the scorer."""
