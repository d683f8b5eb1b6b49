"""The four item pipelines."""
