"""Readers for what statistics packages print and export."""
