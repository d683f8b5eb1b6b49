"""Data that pages embed, as RDF."""
