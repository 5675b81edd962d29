"""Reads Typst: its markup, and as much of its code as names values and builds tables."""
