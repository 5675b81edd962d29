"""Claimlock ties every number, citation, table and figure of a paper to its evidence."""
