"""The runner and its peers, in turn, on the same work."""
