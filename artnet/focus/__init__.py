"""Strategies that order a crawl's links by a topic."""
