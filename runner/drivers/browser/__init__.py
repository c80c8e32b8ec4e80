"""Web pages, through Playwright."""
