"""Installs ArtNet as users do, into empty environments, and uses it outside the checkout.

A git URL installs the last commit, so commit first.
"""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from examples.demo.server import serving  # noqa: E402


def call(folder: Path, *command: object) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(folder: Path, *requirements: object) -> Path:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / "bin"
    call(folder, programs / "pip", "install", "-c", ROOT / "constraints.txt", *requirements)
    return programs


def use(folder: Path, artnet: Path) -> None:
    with serving((0, 0)) as sites:
        (folder / "network.yaml").write_text(sites.network_text(), encoding="utf-8")
        call(folder, artnet, "crawl", "network.yaml", "-o", "out.nt")
    call(folder, artnet, "check", "csfd")
    people = "SELECT ?x { ?x a wn:person-noun-1 }"
    rows = call(folder, artnet, "query", people, "--format", "csv").splitlines()
    triples = (folder / "out.nt").read_text(encoding="utf-8").splitlines()
    if len(rows) < 2 or not triples:
        sys.exit(f"The crawl from {folder.name} found nothing.")
    print(f"{folder.name}: {len(triples)} triples and {len(rows) - 1} people")


def unpackaged(programs: Path) -> list[str]:
    """Return the files under artnet/ and ontologies/ that git has and the wheel lacks."""
    (installed,) = programs.parent.glob("lib/*/site-packages/artnet")
    tracked = call(ROOT, "git", "ls-files", "artnet", "ontologies").splitlines()
    return [name for name in tracked if not (installed / name.removeprefix("artnet/")).exists()]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, wheel, git = (Path(scratch, name) for name in ("source", "wheel", "git"))
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
        wheel.mkdir()
        git.mkdir()
        call(source, sys.executable, "-m", "build", "--outdir", wheel)
        programs = install(wheel, *wheel.glob("*.whl"))
        use(wheel, programs / "artnet")
        if missing := unpackaged(programs):
            sys.exit(f"The wheel lacks {', '.join(missing)}")
        install(wheel, "import-linter")
        print(call(wheel, programs / "lint-imports", "--config", ROOT / "pyproject.toml"))
        use(git, install(git, f"git+{ROOT.as_uri()}") / "artnet")


if __name__ == "__main__":
    main()
