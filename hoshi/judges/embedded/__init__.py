"""A small trained judge that ships with Hoshi. docs/model-card.md describes it."""

from hoshi.judges.embedded.judge import EmbeddedJudge

__all__ = ["EmbeddedJudge"]
