"""Rules learnt from example pages."""
