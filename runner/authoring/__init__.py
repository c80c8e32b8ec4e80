"""Writing recipes: by looking, by showing, and through an agent."""
