"""Reads a paper into plain text that remembers where each character came from."""
