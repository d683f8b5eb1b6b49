"""The version of extraction, which is stored with each page that is read."""

EXTRACTION_VERSION = 2
"""Raise it in a release that can read the same bytes differently.

A page that an older version read is then fetched without validators on its next revisit, so that
a 304 cannot keep its old triples.
"""
