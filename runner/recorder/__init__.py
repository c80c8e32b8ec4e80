"""Watches a person work, and writes the recipe."""
