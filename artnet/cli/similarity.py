"""``artnet similarity``"""

import click

from artnet.cli import options, tables
from artnet.text import printable


@click.command("similarity")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@options.table_format
def command(first: str, second: str, form: str) -> None:
    """Show how alike two words are, and the concept that they share.

    The score is Resnik's measure on WordNet, from 0 to 1; synonyms score 1. A and B are English
    words or phrases. Give lists with commas to pair their terms for the best total.

    \b
      artnet similarity cat dog
      artnet similarity "film, actor" "movie, singer, song"
    """
    from artnet.errors import InputError
    from artnet.semantics.similarity import group_similarity, likeness, match_groups
    from artnet.semantics.wordnet import wordnet

    net = wordnet()
    ones, others = ([t.strip() for t in each.split(",") if t.strip()] for each in (first, second))
    if not ones or not others:
        raise InputError("A and B each need a word, as in: artnet similarity cat dog")
    for term in dict.fromkeys(ones + others):
        if not net.senses(term, None):
            click.echo(f"WordNet has no '{printable(term)}', so it scores 0.", err=True)
    grouped = len(ones + others) > 2
    pairs = [pair[:2] for pair in match_groups(ones, others)] if grouped else [(*ones, *others)]
    rows: list[tuple[object, ...]] = []
    for one, other in pairs:
        score, shared = likeness(one, other)
        if shared is None:
            rows.append((one, other, score, None, None))
        else:
            rows.append(
                (one, other, score, f"wn:{net.name(shared)}", ", ".join(net.lemmas(shared)))
            )
    if grouped:
        rows.append(
            (", ".join(ones), ", ".join(others), group_similarity(ones, others), None, None)
        )
    tables.print_rows(("a", "b", "similarity", "concept", "words"), rows, form)
