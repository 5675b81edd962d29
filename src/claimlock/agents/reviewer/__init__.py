"""The reviewer. Code drives its steps, and checks each statement against the paper."""
