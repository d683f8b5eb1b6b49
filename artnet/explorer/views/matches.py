"""Doubtful matches side by side, for a person to decide."""

from starlette.responses import RedirectResponse, Response

from artnet.errors import InputError
from artnet.explorer.calls import Call
from artnet.explorer.views.running import check_editor
from artnet.graph.dataset import Dataset
from artnet.graph.matching.decisions import decide
from artnet.graph.matching.pairs import Status
from artnet.graph.matching.review import find_pair, side_by_side

_SHOWN = 20


def doubtful(call: Call) -> Response:
    check_editor(call)
    dataset = Dataset(call.resources.store)
    pairs = sorted(dataset.derivation.pairs(Status.DOUBTFUL), key=lambda pair: -pair.score)
    rows = list(side_by_side(dataset.stated, pairs[:_SHOWN]))
    return call.page("matches.html", rows=rows, total=len(pairs))


def answer(call: Call) -> Response:
    check_editor(call)
    if call.text("same") not in ("yes", "no"):
        raise InputError("Answer with same=yes or same=no.")
    store = call.resources.store
    pair = find_pair(Dataset(store).stated, call.text("left"), call.text("right"))
    decide(store, {pair: call.text("same") == "yes"})
    return RedirectResponse("/run/matches", 303)
