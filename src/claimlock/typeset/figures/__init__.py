"""Figures: their specs, how they are drawn, and how editable they are."""
