"""Rules for the records of a listing, learnt from a few of them."""
