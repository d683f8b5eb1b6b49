"""WARC archives: writing them, reading them, and replaying a crawl from them."""
