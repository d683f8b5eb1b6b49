"""The explorer: a store in the browser. It only ever reads."""
