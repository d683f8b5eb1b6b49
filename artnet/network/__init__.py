"""Network files: their model, loading and validation, and the bundled sites."""
