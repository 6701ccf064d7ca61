"""What Hoshi can do for a household, one feature to a module."""
