"""The error that means "the input is at fault, and the message says how to mend it"."""


class InputError(ValueError):
    """Bad input. Its message is fit to show to the person who supplied it."""
