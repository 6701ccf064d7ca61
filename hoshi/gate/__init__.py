"""The rules for when to speak. Everything here is pure: time and facts are passed in."""
