"""A page in, facts out: fields, typed values, embedded data, tags and learnt rules."""
