"""The one IRI of each group, and the nested nodes that its members repeat."""

from collections.abc import Iterator, Mapping, Sequence

from artnet.graph.inference import stated_types
from artnet.graph.matching.groups import Groups
from artnet.graph.matching.pairs import Pair
from artnet.graph.merging.ages import Ages
from artnet.graph.stated import Nodes, Stated
from artnet.graph.streams import batches
from artnet.rdf.encoded import NAMES, SAME_AS, TYPE, is_iri, is_literal, text_of
from artnet.rdf.ntriples import Quad, encode
from artnet.rdf.vocabulary import SCHEMA
from artnet.text import fold, squeeze

_KNOWN_BY_NAME = {encode(SCHEMA[name]) for name in ("Person", "Organization", "Brand")}
_BATCH = 1000


def group_iris(stated: Stated, joined: Sequence[Pair]) -> dict[str, str]:
    """Map each member of a group, but for one, to that one.

    It is an authority's entity, or else the member from the earliest run, so that a later crawl
    that adds members does not change it.
    """
    groups = Groups(joined)
    for subject, predicate, value, _ in stated.loaded:
        if predicate == SAME_AS and is_iri(subject) and is_iri(value):
            groups.join(subject, value)
    members = groups.representatives()
    ages = Ages(stated).of_entities([term for term in members if is_iri(term)])
    ranks = {graph: rank for rank, graph in enumerate(stated.settings.authorities)}
    listed: dict[str, int] = {}
    for subject, _, _, graph in stated.loaded:
        if graph in ranks and subject in members:
            listed[subject] = min(ranks[graph], listed.get(subject, len(ranks)))
    renamed: dict[str, str] = {}
    for group in groups:
        head = min(filter(is_iri, group), key=lambda t: (listed.get(t, len(ranks)), ages[t], t))
        renamed |= {term: head for term in group if term != head}
    return renamed


def members_by_head(renamed: Mapping[str, str]) -> dict[str, list[str]]:
    """Turn a renaming round. Each head comes first among its members."""
    members: dict[str, list[str]] = {}
    for term, head in sorted(renamed.items()):
        members.setdefault(head, [head]).append(term)
    return members


def repeated_nodes(stated: Stated, renamed: Mapping[str, str]) -> dict[str, str]:
    """Map a member's nested node to another member's value of the same property that it repeats.

    Two sites each nest a film's director, and the merged film is to have one.
    """
    found: dict[str, str] = {}
    for batch in batches(members_by_head(renamed).items(), _BATCH):
        nodes = Nodes(stated)
        nodes.fetch([term for _, members in batch for term in members])
        contested = [quads for _, members in batch for quads in _contested(members, nodes)]
        nodes.fetch([quad.object for quads in contested for quad in quads])
        for quads in contested:
            alike: dict[object, dict[str, str]] = {}
            for member, _, value, _ in quads:
                if likeness := _likeness(nodes[value], stated):
                    alike.setdefault(likeness, {})[value] = member
            for values in alike.values():
                names = list(dict.fromkeys(renamed.get(value, value) for value in values))
                iris = list(filter(is_iri, names))
                if len(set(values.values())) == len(values) and len(iris) < 2:
                    head, *others = dict.fromkeys(iris + names)
                    for other in others:
                        found.setdefault(other, head)
    # A node that several groups share could otherwise be renamed twice.
    return {node: head for node, head in found.items() if head not in found}


def _contested(members: list[str], nodes: Nodes) -> Iterator[list[Quad]]:
    """Yield the links of each property that several members have, if one is to a nested node."""
    links: dict[str, list[Quad]] = {}
    for quad in (quad for member in members for quad in nodes[member]):
        if not is_literal(quad.object):
            links.setdefault(quad.predicate, []).append(quad)
    for quads in links.values():
        if len({q.subject for q in quads}) > 1 and not all(is_iri(q.object) for q in quads):
            yield quads


def _likeness(said: Sequence[Quad], stated: Stated) -> object:
    """Two offers of one name are two offers, so most nodes must agree in all that they say."""
    values = {(p, squeeze(fold(text_of(value)))) for _, p, value, _ in said if p != TYPE}
    names = sorted((NAMES.index(p), text) for p, text in values if p in NAMES)
    types = stated.axioms.closure(stated_types(said))
    if names and (len(names) == len(values) or not types.isdisjoint(_KNOWN_BY_NAME)):
        return names[0][1]
    return frozenset(values)
