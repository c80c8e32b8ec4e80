"""Everything that uses a model. A recipe with no marked step never imports this package."""
