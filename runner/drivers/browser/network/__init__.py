"""What a browser sends and receives, beneath the page."""
