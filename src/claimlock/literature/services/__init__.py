"""Clients of the scholarly services. Each function takes a `Web` and returns an outcome."""
