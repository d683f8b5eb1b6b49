"""Bundles the parts of CodeMirror that the explorer's query editor uses, with their licences.

It needs Node.js and npm.
"""

import json
import subprocess
import tempfile
from pathlib import Path

STATIC = Path(__file__).resolve().parent.parent / "artnet" / "explorer" / "static"
EXPORTS = {
    "@codemirror/autocomplete": "autocompletion",
    "@codemirror/commands": "defaultKeymap, history, historyKeymap",
    "@codemirror/language": "HighlightStyle, StreamLanguage, bracketMatching, syntaxHighlighting",
    "@codemirror/legacy-modes/mode/sparql": "sparql",
    "@codemirror/view": "EditorView, keymap, lineNumbers",
    "@lezer/highlight": "tags",
}
BANNER = "/* CodeMirror 6, under the MIT licence: see codemirror-licence.txt */"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        packages = ["/".join(module.split("/")[:2]) for module in EXPORTS]
        lines = (f'export {{ {names} }} from "{module}";\n' for module, names in EXPORTS.items())
        (folder / "entry.js").write_text("".join(lines))
        (folder / "package.json").write_text("{}")
        options = ["--bundle", "--minify", "--format=esm", "--metafile=used.json"]
        output = [f"--banner:js={BANNER}", f"--outfile={STATIC / 'codemirror.js'}"]
        for command in (
            ["npm", "install", "--silent", "esbuild", *packages],
            ["npx", "esbuild", "entry.js", *options, *output],
        ):
            subprocess.run(command, cwd=folder, check=True)
        used = "\n".join(json.loads((folder / "used.json").read_text())["inputs"])
        licences: dict[str, list[str]] = {}
        for manifest in sorted(folder.glob("node_modules/**/package.json")):
            if f"{manifest.parent.relative_to(folder)}/" in used:
                package = json.loads(manifest.read_text())
                if "version" in package:
                    text = next(manifest.parent.glob("LICENSE*")).read_text()
                    licences.setdefault(text, []).append(f"{package['name']} {package['version']}")
    notices = (f"{', '.join(names)}\n\n{text.strip()}\n" for text, names in licences.items())
    (STATIC / "codemirror-licence.txt").write_text("\n\n".join(notices), encoding="utf-8")


if __name__ == "__main__":
    main()
