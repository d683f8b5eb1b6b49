"""Two small, untidy sites about films and books that do not exist, and a crawl of them."""
