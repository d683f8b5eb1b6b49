"""A real MediaWiki and a real DokuWiki, from Debian's packages, each on PHP's own server."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.crawls import until
from support.machine import free_port, needs

PASSWORD = "c0rrect&horse-battery"
MEDIAWIKI = Path("/usr/share/mediawiki")
DOKUWIKI = Path("/usr/share/dokuwiki")


@contextmanager
def _php(root, folder, port, router, env=None):
    """Serve an application. `router` is PHP that runs before each request, which is logged."""
    (folder / "router.php").write_text(
        f"<?php $log = '{folder}/requests.log';"
        'file_put_contents($log, "$_SERVER[REQUEST_METHOD] $_SERVER[REQUEST_URI]\\n", FILE_APPEND);'
        f"{router} return false;"
    )
    command = ["php", "-d", f"session.save_path={folder}", "-d", "opcache.enable_cli=1"]
    command += ["-S", f"127.0.0.1:{port}", "-t", root, folder / "router.php"]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            until(lambda: _listens(port))
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def mediawiki(folder, pages):
    """Yield a wiki's URL. It is private while the file `private` exists, and all sessions end at
    the request whose number is in the file `expire`."""
    needs(shutil.which("php") and MEDIAWIKI.is_dir(), "php-cli, php-sqlite3 and mediawiki")
    port, settings = free_port(), folder / "LocalSettings.php"
    env = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *args):
        command = ["php", MEDIAWIKI / "maintenance" / script, *args]
        subprocess.run(command, env=env, check=True, capture_output=True)

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath="),
        *(f"--server=http://127.0.0.1:{port}", "--skins=MonoBook", f"--pass={PASSWORD}"),
        *("Films", "Ann"),
    )
    with settings.open("a") as file:
        file.write(
            f"\n$wgGroupPermissions['*']['read'] = !file_exists('{folder}/private');"
            "$wgArticlePath = '/index.php/$1'; $wgEnableCanonicalServerLink = true;"
            f"$wgPingback = false; $wgJobRunRate = 0; $wgCacheDirectory = '{folder}/cache';"
            f"$wgAuthenticationTokenVersion = file_exists('{folder}/expired') ? '2' : '1';"
        )
    (folder / "pages").mkdir()
    for title, text in pages.items():
        (folder / "pages" / f"{title}.txt").write_text(text)
    maintain("importTextFiles.php", "--overwrite", *(folder / "pages").iterdir())
    maintain("rebuildtextindex.php")
    router = f"if (count(file($log)) == @file('{folder}/expire')[0]) touch('{folder}/expired');"
    with _php(MEDIAWIKI, folder, port, router, env) as url:
        yield url


@contextmanager
def dokuwiki(folder, pages, lifetime):
    """Yield the URL of a private wiki whose sessions all end at every `lifetime`-th request."""
    needs(shutil.which("php") and DOKUWIKI.is_dir(), "php-cli and dokuwiki")
    for name in "attic cache index locks log media media_attic media_meta meta pages tmp".split():  # noqa: SIM905
        (folder / name).mkdir()
    for name, text in pages.items():
        (folder / "pages" / f"{name}.txt").write_text(text)
    (folder / "local.php").write_text(
        f"<?php $conf['savedir'] = '{folder}'; $conf['useacl'] = 1; $conf['updatecheck'] = 0;"
        "$conf['indexdelay'] = 0; $conf['dnslookups'] = 0;"
    )
    (folder / "acl.auth.php").write_text("* @ALL 0\n* @user 1\nstaff @user 0\n")
    hashing = ["php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT, ['cost' => 4]);"]
    hashed = subprocess.run([*hashing, PASSWORD], check=True, capture_output=True, text=True)
    (folder / "users.auth.php").write_text(f"ann:{hashed.stdout}:Ann:ann@films.example:user\n")
    router = (
        f"define('DOKU_CONF', '{folder}/');"
        f"if (count(file($log)) % {lifetime} == 0)"
        f"array_map('unlink', glob('{folder}/{{sess_*,meta/_htcookiesalt*}}', GLOB_BRACE));"
    )
    with _php(DOKUWIKI, folder, free_port(), router) as url:
        yield url
