"""What the crawl benchmarks share: nginx on loopback, and the cost of a command."""

import compileall
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ARTNET = (sys.executable, "-m", "artnet")

_CONFIG = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;
events {{ worker_connections 1000; }}
http {{
    types {{ text/html html; }}
    default_type application/octet-stream;
    log_format hits '$msec $server_port $status $request_uri';
    access_log {folder}/hits hits;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{ {listen} root "{root}"; }}
}}
"""


@dataclass(frozen=True)
class Hit:
    time: float
    port: int
    status: int
    path: str


@dataclass(frozen=True)
class Server:
    origins: list[str]
    log: Path

    def take_hits(self) -> list[Hit]:
        """Return the requests for pages since the last call."""
        rows = [line.split(" ", 3) for line in self.log.read_text().splitlines()]
        self.log.write_text("")
        hits = (Hit(float(at), int(port), int(status), path) for at, port, status, path in rows)
        return [hit for hit in hits if hit.path != "/robots.txt"]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


@contextmanager
def nginx(root: Path, hosts: int = 1) -> Iterator[Server]:
    """Serve a folder on as many ports."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if program is None:
        sys.exit("This benchmark needs nginx.")
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(hosts)
        ]
        ports = [each.getsockname()[1] for each in sockets]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        listen = " ".join(f"listen 127.0.0.1:{port};" for port in ports)
        (folder / "conf").write_text(_CONFIG.format(folder=folder, listen=listen, root=root))
        process = subprocess.Popen([program, "-e", folder / "errors", "-c", folder / "conf"])
        try:
            while not (folder / "pid").exists():
                if process.poll() is not None:
                    sys.exit(f"nginx did not start: {(folder / 'errors').read_text()}")
                time.sleep(0.02)
            yield Server([f"http://127.0.0.1:{port}" for port in ports], folder / "hits")
        finally:
            process.terminate()
            process.wait()


def measure(command: Sequence[object]) -> Cost:
    """Run a command to its end, and return what it cost from start-up on."""
    _compile()
    with tempfile.TemporaryFile("w+") as output:
        started = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), cwd=ROOT, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        process.returncode = status
        if status:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()[-3000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


@cache
def _compile() -> None:
    """Give ArtNet the bytecode that an install gives it, and that its rivals have."""
    for package in ("artnet", "pipelines", "spiders"):
        compileall.compile_dir(ROOT / package, quiet=2)


def print_table(*rows: Sequence[object]) -> None:
    """Print a Markdown table. The first row is its head."""
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
