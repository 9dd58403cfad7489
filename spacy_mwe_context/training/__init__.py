"""From statistics, lists and annotated text to a model."""
