"""The vocabulary of a user interface: targets, elements, actions and keys. It drives nothing."""
