"""The checks on a network that need more than its file: vocabularies, ontologies and topic."""

from collections.abc import Iterator
from difflib import get_close_matches

from artnet.errors import InputError, nearest
from artnet.extraction.embedded.schemaorg import names
from artnet.network.loading import load_network
from artnet.network.model import Network
from artnet.rdf.files import read_rdf
from artnet.rdf.vocabulary import shorten
from artnet.semantics.topic import load_topic
from artnet.semantics.wordnet import wordnet


def check_network(*names: str) -> tuple[Network, list[str]]:
    """Load a network and all that it names. Return it with its warnings, or raise InputError."""
    network = load_network(*names)
    mistakes = []
    for path in network.ontologies:
        try:
            read_rdf(path, path.as_uri())
        except InputError as error:
            mistakes.append(str(error))
    if network.topic:
        try:
            load_topic(network.topic)
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return network, [*network.warnings, *_misspelt_terms(network)]


def wordnet_senses(network: Network) -> Iterator[str]:
    """Yield each of a network's ``wn:`` terms with the words for it, for a person to judge."""
    for term in (term for term in map(shorten, network.terms) if term.startswith("wn:")):
        sense = wordnet().sense(term)
        yield f"{term}: {'unknown' if sense is None else ', '.join(wordnet().lemmas(sense))}"


def _misspelt_terms(network: Network) -> Iterator[str]:
    """Yield a warning for each term that schema.org or WordNet lacks, with its file and line."""
    for iri, place in network.terms.items():
        prefix, _, name = (term := shorten(iri)).partition(":")
        if prefix == "schema" and name not in names():
            spellings = {known.lower(): known for known in sorted(names(), reverse=name.istitle())}
            close = get_close_matches(name.lower(), spellings, n=1)
            advice = f" Did you mean 'schema:{spellings[close[0]]}'?" if close else ""
            yield f"{place}: schema.org has no '{name}'.{advice}"
        elif prefix == "wn" and (advice := _wordnet_advice(name)):
            yield f"{place}: WordNet 3.0 has no '{term}'. {advice}"


def _wordnet_advice(name: str) -> str:
    net = wordnet()
    if (sense := net.sense(name)) is not None:
        return "" if net.name(sense) == name else f"That sense is 'wn:{net.name(sense)}'."
    senses = [f"wn:{net.name(sense)}" for sense in net.senses(name.partition("-")[0])]
    return nearest(f"wn:{name}", senses) or "A sense is written like 'wn:movie-noun-1'."
