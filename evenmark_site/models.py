"""What the standalone site keeps for itself. None of it belongs to a course, or is backed up."""

from django.db import models


class Attempt(models.Model):
    """A try at something that is rate limited. Names and addresses are kept only as digests."""

    subject = models.CharField(max_length=64, db_index=True)
    source = models.CharField(max_length=64, db_index=True)
    is_familiar = models.BooleanField(default=False)
    """Whether it came from a browser that has signed in to this account before."""
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class KeyDigest(models.Model):
    """Tells a machine that joins the site whether it has the same secret key as the others."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest
