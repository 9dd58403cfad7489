"""What spaCy sees: factories, span attributes, merging and the scorer."""
