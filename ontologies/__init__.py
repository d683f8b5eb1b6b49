"""Ontologies as Turtle, and the WordNet table."""
