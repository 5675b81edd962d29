"""Reads pandoc's Markdown, Quarto and R Markdown."""
