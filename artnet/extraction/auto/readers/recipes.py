"""A recipe's ingredients, steps and times."""

import re

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.sequences import add_steps
from artnet.extraction.auto.draft import Values
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import SCHEMA

_SPAN = re.compile(r"P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?")


def read_recipe(context: Context) -> None:
    """Fill in what a recipe's markup leaves out."""
    draft, subject = context.draft, context.subject
    stated = _one_a_value(context)
    if len(stated) < 2:
        texts, method = context.card.ingredients, Method.LAYOUT
        if not texts:
            inner = ("text", "original", "description", "name")
            texts, method = context.script.texts("ingredients", inner=inner), Method.SCRIPT
        if len(texts) > len(stated):
            draft.take(subject, SCHEMA.recipeIngredient)
            for text in texts:
                context.dialect.state(subject, SCHEMA.recipeIngredient, text, method)
    steps = context.own(SCHEMA.recipeInstructions)
    if len(steps) < 2:
        texts, method = context.card.steps, Method.LAYOUT
        if steps:
            # Microdata runs the paragraphs of one element together. The page shows where they end.
            whole = key(draft.text(next(iter(steps)), SCHEMA.text))
            texts = texts if key("".join(texts)) == whole else []
            method = next(iter(steps.values()))
        elif not texts:
            names = ("instructions", "steps", "directions", "method")
            texts = context.script.texts(*names, inner=("text", "description", "instruction"))
            method = Method.SCRIPT
        if texts:
            add_steps(draft, [context.dialect.text(text) for text in texts], method)


def _one_a_value(context: Context) -> Values:
    """Split a single value that lists all the ingredients, and return the values."""
    stated = context.draft.take(context.subject, SCHEMA.recipeIngredient)
    for value, method in stated.items():
        if isinstance(value, Literal):
            lines = value.text.split("\n") if len(stated) == 1 else [value.text.replace("\n", " ")]
            for line in lines:
                context.dialect.state(context.subject, SCHEMA.recipeIngredient, line, method)
        else:
            context.draft.add(context.subject, SCHEMA.recipeIngredient, value, method)
    return context.own(SCHEMA.recipeIngredient)


def add_total_time(context: Context) -> None:
    """Where no total is given, add up the times for preparing and cooking."""
    parts = [_seconds(context, SCHEMA.prepTime), _seconds(context, SCHEMA.cookTime)]
    total = sum(filter(None, parts))
    if total and None not in parts and not _seconds(context, SCHEMA.totalTime):
        context.draft.take(context.subject, SCHEMA.totalTime)
        context.fill(SCHEMA.totalTime, f"PT{total}S", Method.SUM)


def _seconds(context: Context, predicate: Iri) -> int | None:
    for value in context.own(predicate):
        if isinstance(value, Literal) and (found := _SPAN.fullmatch(value.text)):
            amounts = zip(found.groups("0"), (86_400, 3600, 60, 1), strict=True)
            return sum(int(amount) * unit for amount, unit in amounts)
    return None
