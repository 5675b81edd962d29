"""Compares an entry with a record, field by field. Nothing here reads a file or the network."""
