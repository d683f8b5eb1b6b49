"""RDF terms, their N-Triples form, prefixes and vocabulary mapping."""
