"""When Hoshi replies: a human rhythm and quiet hours. Pure: time and randomness are passed in."""

from hoshi.pacing.kinds import Kind, classify
from hoshi.pacing.quiet import QuietHours
from hoshi.pacing.rhythm import Outcome, Plan, Rhythm, plan

__all__ = ["Kind", "Outcome", "Plan", "QuietHours", "Rhythm", "classify", "plan"]
