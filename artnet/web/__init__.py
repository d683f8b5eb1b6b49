"""What the web serves: URLs, bytes, the parsed page, links, robots.txt and sitemaps."""
