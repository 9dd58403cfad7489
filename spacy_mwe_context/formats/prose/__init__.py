"""Readers that take the prose out of files with markup or a layout."""
