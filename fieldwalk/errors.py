"""Every error that Fieldwalk raises on purpose. Lower errors are translated into these once."""


class FieldwalkError(Exception):
    """The root. `code` is stable and `param` names the input at fault, where there is one."""

    code = "error"

    def __init__(self, message: str, *, param: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.param = param
        self.code = code or type(self).code


class InvalidInputError(FieldwalkError):
    """The caller's mistake: a bad value, setting or file."""

    code = "invalid_input"


class NotFoundError(FieldwalkError):
    code = "not_found"


class ConflictError(FieldwalkError):
    """The request contradicts stored state, such as an idempotency key used with another body."""

    code = "conflict"


class StorageError(FieldwalkError):
    """The log could not be opened, read or written. Nothing was acknowledged."""

    code = "storage_error"


class ModelError(FieldwalkError):
    """A model could not be loaded or called."""

    code = "model_error"
