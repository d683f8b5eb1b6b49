"""What a person typed, read as a search. Nothing is a mistake."""

import re
from dataclasses import dataclass, replace

from artnet.extraction.tags.tag import MachineTag
from artnet.search.terms import machine_term, terms

_MOST_CLAUSES = 32
_MOST_TERMS = 32
_MINUSES = "-–−"
_QUOTES = '"“”„«»'
_CLAUSE = re.compile(
    rf"""(?P<sign>(?<!\S)[{_MINUSES}~](?=[^\s-]))?(?:
        (?P<namespace>[A-Za-z]\w*|\*):(?P<predicate>[A-Za-z]\w*(?==)|\*)
            (?:=(?:"(?P<quoted>[^"]*)"|(?P<value>\S*)))?
      | (?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]?|(?P<word>[^\s{_QUOTES}]+))
            (?:\s+\((?P<context>[^()]*)\))?
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Clause:
    """A word, a phrase or a machine tag that an item must have, or must not."""

    text: str
    terms: tuple[str, ...]
    excluded: bool = False
    widened: bool = False
    prefix: bool = False
    """The last term need only begin a word."""
    context: str = ""
    """What stood in brackets after it."""
    spellings: tuple[tuple[str, ...], ...] = ()
    """Other ways to write it, which count among tags."""
    alternatives: tuple[tuple[str, ...], ...] = ()
    """What widening lets stand in for it."""

    def expression(self) -> str:
        """Return it in FTS5's syntax."""
        choices = [
            _quoted(self.terms) + " *" * self.prefix,
            *(f"tags: {_quoted(spelling)}" for spelling in self.spellings),
            *map(_quoted, self.alternatives),
        ]
        return f"({' OR '.join(choices)})"

    def literal(self) -> "Clause":
        """Return it as it was before widening."""
        return replace(self, alternatives=())


def read_query(text: str) -> list[Clause]:
    """Return the clauses of a query. Signs that mean nothing are passed over."""
    clauses = []
    for found in _CLAUSE.finditer(text):
        excluded, widened = found["sign"] in tuple(_MINUSES), found["sign"] == "~"
        if found["namespace"]:
            value = found["quoted"] or found["value"] or ""
            parts = (found["namespace"], found["predicate"], value)
            term = machine_term(MachineTag(*("" if part == "*" else part for part in parts)))
            clauses.append(Clause(found[0].removeprefix(found["sign"] or ""), (term,), excluded))
            continue
        written = found["phrase"] or found["word"] or ""
        prefix = found["word"] is not None and written.endswith("*")
        clause = Clause(written, terms(written)[:_MOST_TERMS], excluded, widened, prefix)
        context = found["context"] or ""
        if clause.terms and not excluded:
            clauses.append(replace(clause, context=context))
        else:
            clauses += [clause, *plain_words(context)]
    return list(dict.fromkeys(clause for clause in clauses if clause.terms))[:_MOST_CLAUSES]


def plain_words(text: str) -> list[Clause]:
    """Return a clause for each word."""
    return [Clause(term, (term,)) for term in terms(text)[:_MOST_TERMS]]


def expression(clauses: list[Clause], columns: tuple[str, ...]) -> str:
    """Return the FTS5 query for clauses of which at least one is not excluded."""
    wanted = " AND ".join(clause.expression() for clause in clauses if not clause.excluded)
    unwanted = "".join(f" NOT {clause.expression()}" for clause in clauses if clause.excluded)
    # A filter that names every column would change nothing, and take time.
    only = f"{{{' '.join(columns)}}}: " if columns else ""
    return f"{only}({wanted}){unwanted}"


def _quoted(words: tuple[str, ...]) -> str:
    return f'"{" ".join(words)}"'
