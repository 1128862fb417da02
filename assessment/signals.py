"""What higher apps may listen for. Each is sent inside the transaction of its change."""

from django.dispatch import Signal

marks_changed = Signal()
"""With `exam`, which is locked: something that a scoring run reads has changed."""
