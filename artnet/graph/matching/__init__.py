"""Finding the entities that are one thing."""
