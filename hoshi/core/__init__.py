"""The vocabulary that every other layer shares: messages, decisions, posts and ports."""
