"""Matching by likeness: which entities of different sources are one thing, with no labels.

The steps are in ``matcher.py``. Only ``profiles.py`` and what it imports work without NumPy.
"""
