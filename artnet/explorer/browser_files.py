"""What a network file may not name if it comes from the browser."""

import yaml

from artnet.errors import InputError
from artnet.network.syntax import compose

_LOCAL_KEYS = ("scrapers", "ontologies", "cookies", "login", "headers", "proxy", "topic")


def check_browser_file(text: str, name: str) -> None:
    """Raise InputError if a file could run code, read a local file or use a secret.

    This has to come before loading it, since loading imports its scrapers.
    """
    pending, seen = [compose(text, name)], set()
    while pending:
        if id(node := pending.pop()) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.ScalarNode):
            if "${" in node.value:
                raise _refusal(name, node, "a variable")
        elif isinstance(node, yaml.SequenceNode):
            pending += node.value
        else:
            for key, value in node.value:
                if key.value in _LOCAL_KEYS:
                    raise _refusal(name, key, f"'{key.value}'")
                if key.value == "base_url" and "@" in str(value.value):
                    raise _refusal(name, key, "a password")
                pending += (key, value)


def _refusal(name: str, node: yaml.Node, what: str) -> InputError:
    return InputError(
        f"{name}:{node.start_mark.line + 1}: a file made in the browser cannot have {what}. "
        "Remove it, or use `artnet learn --into`."
    )
