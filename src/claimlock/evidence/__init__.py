"""Reads result files, and evaluates bindings against them."""
