"""The first stage: which n-grams matter, and in what contexts they stand."""
