"""Reads LaTeX: tokens, macros, then the commands and environments that carry meaning."""
