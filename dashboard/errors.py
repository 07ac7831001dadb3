"""The one kind of error that users are meant to read."""


class InputError(ValueError):
    """Input that cannot be used, with a plain sentence that says why.

    The message may quote a child's data: show it to whoever sent the input, and never log it.
    `field` names the setting or column at fault, where there is one.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
