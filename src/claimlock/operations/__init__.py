"""One function for each thing that a user does. Only those in docs/api.md are public."""
