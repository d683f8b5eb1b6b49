"""scrapyd-deploy builds its egg with this file. All that describes it is in pyproject.toml."""

from setuptools import setup

setup()
