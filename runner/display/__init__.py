"""Desktops to run apps on, with their input and capture."""
