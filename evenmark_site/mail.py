"""The mail server, as one address: `smtp+tls://user:password@host?from=marks@example.edu`."""

from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from evenmark.errors import InputError

PORTS = {"smtp+tls": 587, "smtps": 465, "smtp": 25}
EXAMPLE = "smtp+tls://user:password@mail.example.edu?from=marks@example.edu"


class MailServer(NamedTuple):
    host: str
    port: int
    user: str
    password: str
    starts_tls: bool
    is_tls: bool
    sender: str


def mail_server(address: str) -> MailServer:
    """No message repeats the address, since it holds a password."""
    advice = f"Write it as {EXAMPLE}, with any / ? # or % in the password percent-encoded."
    try:
        parts = urlsplit(address)
        port = parts.port or PORTS[parts.scheme]
    except (ValueError, KeyError):
        raise InputError(f"EVENMARK_MAIL is not an SMTP address. {advice}") from None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    sender = unquote(parts.query.removeprefix("from=")) or user
    if parts.scheme not in PORTS or not parts.hostname or "@" not in sender:
        raise InputError(f"EVENMARK_MAIL needs a server and a sender. {advice}")
    if password and parts.scheme == "smtp":
        raise InputError(f"EVENMARK_MAIL would send its password in the clear. {advice}")
    secure = (parts.scheme == "smtp+tls", parts.scheme == "smtps")
    return MailServer(parts.hostname, port, user, password, *secure, sender)
