from django.apps import AppConfig
from django.db import transaction


def note_markings(exam, revisions, **kwargs):
    transaction.on_commit(lambda: print(f"campus: {len(revisions)} markings in {exam}", flush=True))


def note_grades(exam, grades, **kwargs):
    transaction.on_commit(lambda: print(f"campus: {len(grades)} grades in {exam}", flush=True))


class CampusConfig(AppConfig):
    name = "campus"

    def ready(self):
        from assessment.signals import grades_released, marking_submitted

        marking_submitted.connect(note_markings)
        grades_released.connect(note_grades)
