"""Checks that follow the flow of a whole plan, also through `use`."""
