"""Lists the packages. pyproject.toml has the rest; scrapyd-deploy builds its egg with this file."""

from setuptools import find_packages, setup

MAPPED = ["artnet.ontologies", "artnet.pipelines", "artnet.queries", "artnet.spiders"]

setup(packages=[*find_packages(include=["artnet", "artnet.*"]), *MAPPED])
