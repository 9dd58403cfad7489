"""Whether words are an expression in their sentence, and which words belong to it."""
