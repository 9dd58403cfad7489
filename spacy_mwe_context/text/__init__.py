"""Words, segments, marked sentences and spans."""
