"""Kills the runner at seeded moments, runs it again, and counts what the application got."""
