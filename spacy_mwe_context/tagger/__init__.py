"""The third stage: whether a candidate is an expression here, in this sentence."""
