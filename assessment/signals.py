"""What higher apps and a host project may listen for. Each is sent in its change's transaction."""

from django.dispatch import Signal

marks_changed = Signal()
"""With `exam`, which is locked: something that a scoring run reads has changed."""

marking_submitted = Signal()
"""With `exam`, which is locked, and `revisions`: the new `Revision` of each marking that was given
or changed, in the scoring form, by file or through the API."""

scripts_withdrawn = Signal()
"""With `exam`, which is locked: some markings that were awaited no longer are."""

grade_set = Signal()
"""With `exam`, which is locked: an instructor has set a grade, or undone that."""

grades_released = Signal()
"""With `exam`, which is locked, and `grades`: the new `Grade` of each examinee whose grade, result
or status differs from what was released before, by a release or by a regrading."""

results_changed = Signal()
"""With `exam`, which is locked: its students may now be shown other results or none, or
have other accounts."""
