"""One module for each part of the explorer. A view is given a Call, in a thread."""
