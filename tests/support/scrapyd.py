"""A real Scrapyd on loopback, with the project deployed to it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from support.crawls import until
from support.machine import free_port

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent
SOURCES = ("artnet", "examples", "ontologies", "pipelines", "spiders")
FILES = ("LICENSE", "README.md", "pyproject.toml", "scrapy.cfg", "setup.py")


class Scrapyd:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", timeout=120, trust_env=False
        )

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.client.get("/daemonstatus.json").is_success

    def deploy(self):
        """Run scrapyd-deploy in a copy of the project, since it builds where it stands."""
        copy = self.folder / "project"
        for name in SOURCES:
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in FILES:
            (copy / name).write_text((ROOT / name).read_text().replace(":6800/", f":{self.port}/"))
        done = subprocess.run(
            [PROGRAMS / "scrapyd-deploy"], cwd=copy, capture_output=True, text=True
        )
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr

    def schedule(self, **arguments):
        data = {"project": "artnet", "spider": "network", **arguments}
        return self.client.post("/schedule.json", data=data).json()["jobid"]

    def jobs(self, state):
        return {job["id"]: job for job in self.client.get("/listjobs.json").json()[state]}

    def log(self, job):
        """Wait for a job to end, and return its log."""
        until(lambda: job in self.jobs("finished"), 180, pause=0.2)
        return (self.folder / "logs" / "artnet" / "network" / f"{job}.log").read_text()


@contextmanager
def running(folder):
    scrapyd = Scrapyd(folder)
    (folder / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {scrapyd.port}\n"
        "poll_interval = 0.1\nmax_proc = 4\n"
    )
    command = [PROGRAMS / "scrapyd", "--pidfile=", "--logfile=scrapyd.log"]
    with subprocess.Popen(command, cwd=folder, start_new_session=True) as process:
        try:
            until(scrapyd.is_up, pause=0.1)
            scrapyd.deploy()
            yield scrapyd
        finally:
            os.killpg(process.pid, 9)
            scrapyd.client.close()
