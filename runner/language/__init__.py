"""YAML to an immutable, typed plan."""
