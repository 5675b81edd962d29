"""The citation stage of `write`: from a blueprint to the set of sources that drafting may cite."""

from claimlock.agents.cite.stage import SourceSet, settle_sources

__all__ = ["SourceSet", "settle_sources"]
