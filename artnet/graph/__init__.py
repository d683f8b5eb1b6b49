"""The graph in a store: the dataset, what is derived from it, and SPARQL."""
