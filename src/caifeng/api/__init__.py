"""For other programs: REST, feeds and MCP."""
