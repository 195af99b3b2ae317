"""Getting approved memory to agents: packs, formats, MCP, and connecting an agent."""
