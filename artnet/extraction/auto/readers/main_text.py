"""A page's main text as a statement, with the outline that Markdown needs."""

from collections.abc import Iterator
from itertools import groupby, islice

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.evidence.body import is_prose
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout, Line
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key, plain_lines
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import ARTNET, SCHEMA
from artnet.web.visibility import visible_text

_SCRIPT_BODY = ("articlebody", "body", "bodyhtml", "content", "contenthtml", "html", "text")
_SHORT = 200


def read_body(context: Context) -> None:
    """Give an article its ``schema:articleBody``, one paragraph a line."""
    draft, subject, lines = context.draft, context.subject, context.body
    size = sum(len(line.text) for line in lines)
    method = Method.LAYOUT
    if stated := context.own(SCHEMA.articleBody):
        whole = key(" ".join(value.text for value in stated if isinstance(value, Literal)))
        origin = next(iter(stated.values()))
        if size < _SHORT or (origin is Method.JSON_LD and len(whole) > 2 * size):
            return
        # A stated body is often a teaser, or has captions and share buttons in it. Where it
        # holds the visible text, that is only a cleaner form of what the markup says.
        if sum(len(line.text) for line in lines[:200] if key(line.text) not in whole) * 10 < size:
            method = origin
    elif size < _SHORT:
        written = context.script.texts(*_SCRIPT_BODY, inner=("rendered", "html", "text", "value"))
        if len(text := "\n".join(plain_lines("\n".join(written)))) > size:
            draft.add(subject, SCHEMA.articleBody, context.dialect.text(text), Method.SCRIPT)
            return
    _state(context, SCHEMA.articleBody, method)


def read_main_text(context: Context) -> None:
    """Give any other page its ``artnet:mainText``, if there is prose under its title."""
    if any(is_prose(line) for line in context.body if line.index >= context.top):
        _state(context, ARTNET.mainText, Method.LAYOUT)


def _state(context: Context, predicate: Iri, method: Method) -> None:
    rows = list(_rows(context.layout, context.body))
    if text := "\n".join(text for _, text in rows):
        context.draft.put(context.subject, predicate, {context.dialect.text(text): method})
    if outline := _outline([role for role, _ in rows]):
        context.draft.add(context.subject, ARTNET.outline, Literal(outline), method)


def _rows(layout: Layout, lines: list[Line]) -> Iterator[tuple[str, str]]:
    """Yield each line of the text with its role. A table's row is one line, with tabs."""
    for row, group in groupby(lines, lambda line: _table_row(layout, line)):
        if row is not None:
            cells = [visible_text(cell) for cell in row.element if cell.tag in ("td", "th")]
            yield "tr", "\t".join(cells)
            continue
        for line in group:
            if (role := _role(line)) == "pre":
                code = "".join(layout.pieces[line.start : line.end]).strip("\r\n").rstrip()
                yield from ((role, each.rstrip()) for each in code.splitlines())
            else:
                yield role, line.text


def _table_row(layout: Layout, line: Line) -> Box | None:
    """Return the row that a line stands in, unless the table only lays out the page."""
    row = next((box for box in islice(line.block.ancestors(), 4) if box.tag == "tr"), None)
    is_data = row and 1 < len(row.element) <= 30 and layout.length(row) < 500
    return row if is_data else None


def _role(line: Line) -> str:
    for box in islice(line.block.ancestors(), 2):
        if box.tag in HEADINGS or box.tag in ("pre", "blockquote"):
            return box.tag
        if box.tag == "li":
            return "ol" if box.parent and box.parent.tag == "ol" else "ul"
    return ""


def _outline(roles: list[str]) -> str:
    """Return the lines that are no plain paragraphs, as in ``h2:3 ul:4-7``, counting from 1."""
    runs = []
    for role, group in groupby(enumerate(roles, 1), lambda pair: pair[1]):
        numbers = [number for number, _ in group]
        if role:
            runs.append(f"{role}:{numbers[0]}" + (f"-{numbers[-1]}" if numbers[1:] else ""))
    return " ".join(runs)
