"""YAML text as a tree of nodes, with advice for text that is not YAML."""

import re

import yaml

from artnet.errors import InputError

_QUOTE = "Put single quotes around a value that holds any of : # , { } [ ] or starts with a sign."
_INDENT = "Check that the line is indented like its neighbours, and that its key ends in ': '."
_ODD_INDENT = re.compile(r"^ *+(?:- ++)?([^\S \n])\s*+(?=[^#])", re.MULTILINE)
# Text copied from a web page has no-break spaces, and YAML takes only a plain one after a key.
_PASTED_SPACE = re.compile(r"^( *+(?:- ++)?[\w:-]+:)[^\S \n]+", re.MULTILINE)
_BLANK_ENDS = re.compile(r"(?<![^\S\n])[^\S\n]++$|^[^\S\n]++(?=#)", re.MULTILINE)


def compose(text: str, name: str) -> yaml.Node:
    """Return the root node. Scalars stay the text that was written, so ``no`` is not false."""
    text = _BLANK_ENDS.sub("", text.lstrip("\ufeff").replace("\r\n", "\n"))
    text = _PASTED_SPACE.sub(r"\1 ", text)
    if odd := [_odd_indent(found, name) for found in _ODD_INDENT.finditer(text)]:
        raise InputError("\n".join(odd))
    try:
        roots = [root for root in yaml.compose_all(text, yaml.SafeLoader) if root.value != ""]
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(error, text, name)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{name}:{line}: the character U+{error.character:04X} cannot stand in YAML. Remove it."
        ) from None
    except RecursionError:
        raise InputError(f"{name}:1: lists or mappings are nested too deeply.") from None
    if not roots:
        raise InputError(f"{name}:1: the file is empty. It needs 'hosts', each with a 'base_url'.")
    if len(roots) > 1:
        raise InputError(
            f"{name}:{roots[1].start_mark.line + 1}: a second YAML document starts here. "
            "Remove the '---', or put it in a file of its own."
        )
    root: yaml.Node = roots[0]
    return root


def _odd_indent(found: re.Match[str], name: str) -> str:
    line = found.string.count("\n", 0, found.start()) + 1
    what = "a tab" if found[1] == "\t" else f"the space U+{ord(found[1]):04X}"
    return f"{name}:{line}: the line is indented with {what}. Use plain spaces."


def _explain(error: yaml.MarkedYAMLError, text: str, name: str) -> str:
    problem, context = error.problem or "", error.context or ""
    mark = error.problem_mark
    # Something left open is noticed far from where it starts.
    if "flow" in context or "quoted" in context or "simple key" in context:
        mark = error.problem_mark if "escape" in problem else error.context_mark
    line = mark.line if mark else 0
    if "'\\t'" in problem:
        cause = "a tab stands between values. Use plain spaces."
    elif "'`'" in problem:
        cause = "backticks are Markdown, not YAML. Remove them."
    elif "escape" in problem:
        cause = "a backslash in double quotes starts an escape. Use single quotes."
    elif "quoted" in context:
        cause = "the quote that opens here is never closed."
    elif "alias" in problem:
        cause = f"{problem}. Define it above with '&', or put single quotes around the value."
    elif "flow" in context:
        cause = f"{problem}. Close the bracket that opens here. {_QUOTE}"
    else:
        cause = f"{problem}. {_INDENT} {_QUOTE}"
    shown = "".join(text.split("\n")[line : line + 1]).strip()[:200]
    return f"{name}:{line + 1}: {cause}" + (f"\n    {shown}" if shown else "")
