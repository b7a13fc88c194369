"""Finds the functions or files nearest to a seed. The command line, the MCP server and the browser all ask here."""
