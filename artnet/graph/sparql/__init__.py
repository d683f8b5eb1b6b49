"""The Oxigraph index of a store: kept up to date, read through snapshots."""
