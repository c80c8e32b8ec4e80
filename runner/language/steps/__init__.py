"""Reading each kind of step into the plan."""
