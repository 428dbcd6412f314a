"""What the modules of ferry.scipy share beyond ferry.numpy's base."""


def unsupported(function: str, what: str) -> NotImplementedError:
    """The error for an argument that SciPy takes and Ferry does not."""
    return NotImplementedError(f"{function}: ferry.scipy does not support {what}")
