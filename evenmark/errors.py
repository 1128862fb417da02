"""The error that means "the input is at fault, and the message says how to mend it"."""


class InputError(ValueError):
    """Bad input. Its message is fit to show to the person who supplied it."""


Path = tuple[str | int, ...]
"""The keys and positions that lead to one part of an input."""


class InputFaults(InputError):
    """Every fault of an input that has many parts, each with where it is."""

    def __init__(self, faults: list[tuple[Path, str]]) -> None:
        super().__init__("\n".join(why for _path, why in faults))
        self.faults = faults
