"""A transformer that learns from gold text, and labels raw text for the tagger."""
