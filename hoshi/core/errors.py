"""The failures that cross layers."""


class Problem(Exception):
    """Something that the person running Hoshi can mend, said in one line."""


class StoreError(Problem):
    """The database cannot be used just now, as when the disk is full."""


class Refused(Exception):
    """A command, button or tool declines. `key` names the reason in the catalogues."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


class SendError(Exception):
    """A channel call did not plainly succeed."""


class NotSent(SendError):
    """Nothing was delivered, so trying again is safe."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class OutcomeUnknown(SendError):
    """It may have been delivered: trying again can double it."""


class Rejected(SendError):
    """The service will never accept this call."""


class ChatMoved(SendError):
    """The chat has a new address."""

    def __init__(self, address: int) -> None:
        super().__init__("chat moved")
        self.address = address
