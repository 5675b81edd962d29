"""One function for each thing that a user does: the public Python API."""
