"""Searches the literature: local indexes and online services, behind one interface."""
