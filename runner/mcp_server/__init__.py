"""The MCP server: an agent does a job once, and leaves a recipe that needs no model."""
