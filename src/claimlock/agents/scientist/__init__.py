"""The scientist: from an idea to a proposal, a plan, code, runs and their critique."""
