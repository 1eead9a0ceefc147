"""What connects the core to the outside: hosting an engine, clients, and MCP."""
