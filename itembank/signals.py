"""What higher apps may listen for. Each is sent inside the transaction of its change."""

from django.dispatch import Signal

answers_changed = Signal()
"""With `bank`: its answers, or the items that they were given to, are due to be calibrated."""
