"""The second stage: how likely each candidate is to be an expression at all."""
