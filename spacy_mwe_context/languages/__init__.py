"""Each language's habits. Nothing outside this package names a language."""
