"""A real Virtuoso, from Debian's package."""

import shutil
import subprocess
from contextlib import contextmanager

from support.machine import free_port, needs


@contextmanager
def virtuoso(folder):
    """Yield the host and port of its HTTP server. The user and the password are `dba`."""
    program, address = needs(shutil.which("virtuoso-t"), "Virtuoso"), f"127.0.0.1:{free_port()}"
    (folder / "virtuoso.ini").write_text(
        "[Database]\nDatabaseFile = v.db\nTransactionFile = v.trx\nErrorLogFile = v.log\n"
        f"[Parameters]\nServerPort = 127.0.0.1:{free_port()}\nDisableUnixSocket = 1\n"
        f"[HTTPServer]\nServerPort = {address}\nServerRoot = .\nServerThreads = 4\n"
        "[Zero Config]\nServerName =\n"
    )
    with subprocess.Popen([program, "+foreground"], cwd=folder, stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Server online" in line for line in server.stderr)
            yield address
        finally:
            server.kill()
