"""What a turn tells and asks."""
