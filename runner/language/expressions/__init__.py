"""What happens inside `{{ }}`. The rest of the product reaches it through `templates`."""
