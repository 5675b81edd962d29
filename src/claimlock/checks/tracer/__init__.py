"""Gives each number in a paper a status, by its meaning and its value."""
