"""Secrets, policy, control and audit."""
