"""A corpus's own expressions: ranked, shown in context and explained."""
