"""The Model Context Protocol server, through which an assistant calls the operations."""
