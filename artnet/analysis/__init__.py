"""Studying a finished crawl: evaluation, clustering, classification and explanations."""
