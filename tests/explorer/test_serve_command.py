import re
import signal
import subprocess
import sys

import httpx


def test_it_listens_on_loopback_and_ends_on_ctrl_c(demo_store):
    command = [sys.executable, "-m", "artnet", "serve", "--store", demo_store.path, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert "Overview" in httpx.get(url, timeout=60, trust_env=False).text
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        assert server.stderr.read() == ""


def test_a_busy_port_and_a_file_that_is_no_store_are_explained(cli, serve, tmp_path):
    port = serve().origin.rpartition(":")[2]
    assert "Choose another with --port" in cli("serve", "--port", port, status=1).stderr
    (tmp_path / "artnet.db").write_text("a letter, and no database")
    assert "is not an ArtNet store" in cli("serve", "--port", 0, status=2).stderr
