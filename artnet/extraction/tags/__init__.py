"""The tags of a page's main item."""
