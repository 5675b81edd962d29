"""Spans, findings, errors, settings and safe file access."""
