"""Benchmarks of a model with and without Claimlock, and of the checks. See docs/bench.md."""
