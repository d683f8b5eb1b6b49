"""The logic of a crawl, in plain Python: scheduling, responses and recording."""
