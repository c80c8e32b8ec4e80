"""Tools for writing recipes: the inspector, the debugger and a YAML writer."""
