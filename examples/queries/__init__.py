"""Example SPARQL queries, installed as ``artnet.queries``."""
