"""Lets a `kill` or a closed terminal stop the programs that Claimlock started."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def killable() -> Iterator[None]:
    """Within it they act as Ctrl-C does. A child in a group of its own would otherwise live on.

    It is not for the whole program, since a handler waits for a long native call to return.
    """
    is_main = threading.current_thread() is threading.main_thread()
    known = (getattr(signal, name, 0) for name in ("SIGTERM", "SIGHUP") if is_main)
    # One that is ignored or handled stays so, and `nohup` keeps its meaning.
    numbers = [each for each in known if each and signal.getsignal(each) is signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
