"""Each module turns evidence into the statements that a page's markup leaves out."""
