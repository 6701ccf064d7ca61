"""The cheap models that judge whether a message is for Hoshi."""
