"""The steps that are marked for a model. A recipe without any never imports this package."""
