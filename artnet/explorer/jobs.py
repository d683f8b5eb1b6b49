"""The one command at a time that ``artnet serve --edit`` runs for the browser."""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence

from artnet.errors import InputError
from artnet.text import as_message

_LINES = 200
_PATIENCE = 15.0


class Job:
    """Runs ``artnet`` in a process of its own, and keeps the end of what it prints."""

    def __init__(self, location: str) -> None:
        self.arguments: Sequence[str] = ()
        self._location = location
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._reader: threading.Thread | None = None
        self._lines: deque[str] = deque(maxlen=_LINES)

    @property
    def is_running(self) -> bool:
        return self._reader is not None and self._reader.is_alive()

    @property
    def status(self) -> int | None:
        """The last command's exit status, once it has ended."""
        return self._process.returncode if self._process else None

    @property
    def output(self) -> str:
        return as_message("".join(self._lines.copy()))

    def start(self, *arguments: str) -> None:
        """Raise InputError if a command is still running."""
        with self._lock:
            if self.is_running:
                raise InputError(f"`artnet {self.arguments[0]}` is still running. Stop it first.")
            self.arguments = arguments
            self._lines.clear()
            # In the environment, the store's password is not in the list of processes.
            self._process = subprocess.Popen(
                [sys.executable, "-m", "artnet", *arguments],
                env={**os.environ, "ARTNET_STORE": self._location},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            self._reader = threading.Thread(target=self._read, args=[self._process], daemon=True)
            self._reader.start()

    def stop(self) -> None:
        """End the command. A crawl first commits what it has."""
        if self._process and self._reader and self.is_running:
            self._process.terminate()
            self._reader.join(_PATIENCE)
            if self._reader.is_alive():
                self._process.kill()

    def _read(self, process: "subprocess.Popen[str]") -> None:
        with process:
            for line in process.stdout or ():
                self._lines.append(line)
