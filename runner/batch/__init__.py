"""Many runs: rows and recipes, spread over processes or machines."""
