"""How likely each candidate is to be an expression at all."""
