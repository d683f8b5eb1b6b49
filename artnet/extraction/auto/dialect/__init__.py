"""Embedded data, rewritten into one form by schema.org's own definitions."""
