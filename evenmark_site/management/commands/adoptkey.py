from typing import Any

from django.core.management import BaseCommand

from evenmark_site.models import KeyDigest
from evenmark_site.starting import key_digest


class Command(BaseCommand):
    help = "Make this machine's secret key the one that all the site's machines must have."

    def handle(self, *args: Any, **options: Any) -> None:
        KeyDigest.objects.update_or_create(pk=1, defaults={"digest": key_digest()})
        self.stdout.write("Give every machine this key, and restart it. Everybody signs in again.")
