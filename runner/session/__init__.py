"""Puts a run together: the registries, the run folder, the steps and the result."""
