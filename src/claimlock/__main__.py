"""`python -m claimlock` is the same as `claimlock`."""

from claimlock.cli.app import main

if __name__ == "__main__":
    raise SystemExit(main())
