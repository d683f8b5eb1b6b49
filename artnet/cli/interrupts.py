"""Ctrl-C that cannot get lost.

Python discards a KeyboardInterrupt that is raised in a finaliser or a weakref callback, and an
import runs many of those. Some extension modules swallow it too.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_AGAIN = 0.25
_pressed = threading.Event()


@contextmanager
def reliable_interrupts() -> Iterator[None]:
    """After Ctrl-C, raise KeyboardInterrupt again and again until the block is unwinding."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    timers: list[threading.Timer] = []
    previous_hook = sys.unraisablehook

    def interrupt(*_: object) -> None:
        if _pressed.is_set() and _unwinding():
            return
        _pressed.set()
        timers.append(threading.Timer(_AGAIN, signal.raise_signal, [signal.SIGINT]))
        timers[-1].daemon = True
        timers[-1].start()
        raise KeyboardInterrupt

    def report(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_type is not KeyboardInterrupt:
            previous_hook(unraisable)

    previous = signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = report
    try:
        yield
    finally:
        for timer in timers:
            timer.cancel()
        _pressed.clear()
        sys.unraisablehook = previous_hook
        signal.signal(signal.SIGINT, previous)


def raise_if_interrupted() -> None:
    """Call this before a step that cannot be undone, such as replacing a file."""
    if _pressed.is_set():
        raise KeyboardInterrupt


def _unwinding() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
