"""Bibliographies and the works that they name."""
