"""Revises a copy of the author's paper and code, one weakness at a time."""
