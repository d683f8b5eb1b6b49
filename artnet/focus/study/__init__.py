"""Looking back on a crawl: its pages grouped, typed and scored."""
