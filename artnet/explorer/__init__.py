"""The web page that shows a store."""
