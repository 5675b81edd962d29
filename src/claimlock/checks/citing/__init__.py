"""Holds each citing sentence against the text of the sources that it cites."""
