"""Figures from their specs, and the specs that a model writes."""
