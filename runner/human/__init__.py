"""The ways to ask someone."""
