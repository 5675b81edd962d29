"""Where disposable files go."""

import os
from pathlib import Path


def user_cache() -> Path:
    """The user's own cache folder. Unlike a project's, nothing in it came from someone else."""
    if chosen := os.environ.get("CLAIMLOCK_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("claimlock", appauthor=False)
