"""What a page shows, and keeps for its scripts. Nothing here makes a statement."""
