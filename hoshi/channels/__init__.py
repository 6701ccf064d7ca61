"""The places where people talk to Hoshi."""
