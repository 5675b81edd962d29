"""The release bundle: what goes into it, and how a stranger checks it."""
