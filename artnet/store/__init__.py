"""The record of a crawl, on SQLite or PostgreSQL."""
