"""Edits style, sentence by sentence, in the author's own source."""
