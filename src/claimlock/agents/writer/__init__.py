"""The writer: from a brief, results and sources to a manuscript, one stage at a time."""
