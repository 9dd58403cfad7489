"""A model: its parts, its saved form, and finding expressions with it."""
