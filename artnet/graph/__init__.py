"""The graph in a store: export, derived statements, inference, queries and search."""
