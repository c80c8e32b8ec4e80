"""The recipe command."""
