"""The one error that the knowledge graph raises."""


class GraphError(Exception):
    """Something the user can put right. The message is one line and says what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))
