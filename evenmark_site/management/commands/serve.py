import socket
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from waitress.server import create_server

from evenmark.conf import setting
from evenmark.tables.limits import MEGABYTE
from evenmark_site.starting import site_running
from evenmark_site.supervisor import worker_running
from evenmark_site.welcome import welcome_token

DEFAULT_PORTS = range(8000, 8020)


class Command(BaseCommand):
    help = "Bring the database up to date, then run the web server and the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="Where to listen. By default, this machine alone."
        )
        parser.add_argument(
            "--port", type=int, help="By default the first free one from 8000; 0 takes any."
        )
        parser.add_argument(
            "--no-worker", action="store_true", help="Leave jobs to `evenmark worker`."
        )

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        with _listen(host, port) as listener, site_running():
            address = settings.PUBLIC_URL or _local_address(listener)
            advice = self.prepare(address)
            connections.close_all()
            server = create_server(
                get_wsgi_application(),
                sockets=[listener],
                threads=8,
                max_request_body_size=largest_request(),
                # `behind_proxy` sees to them, since waitress can trust only one address.
                clear_untrusted_proxy_headers=False,
            )
            with nullcontext() if options["no_worker"] else worker_running():
                self.stdout.write(f"Evenmark is running at {address}/\n{advice}")
                self.stdout.write(f"Its data is in {settings.DATA_PLACE}. Press Ctrl-C to stop.")
                self.stdout.flush()
                server.run()

    def prepare(self, address: str) -> str:
        """Make the migrated site ready for its users, and say how to sign in."""
        if token := welcome_token():
            return f"To make the first account, open {address}{reverse('welcome', args=[token])}"
        return "Sign in with your account. `evenmark adduser` makes more."


def largest_request() -> int:
    """Twice the largest upload, so that one just past its limit still gets a page that says so."""
    return int(2 * MEGABYTE * max(setting("MAX_SCRIPT_MEGABYTES"), setting("MAX_UPLOAD_MEGABYTES")))


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # A public address leads to one port, so then no other will do.
    defaults = DEFAULT_PORTS[:1] if settings.PUBLIC_URL else DEFAULT_PORTS
    for candidate in defaults if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except (OSError, OverflowError) as error:
            fault = f"Cannot listen on {host}, port {candidate}: {error}."
    raise CommandError(f"{fault} Choose another with --host or --port.", returncode=2)


def _local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    host = f"[{host}]" if ":" in host else host
    if host not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS.append(host)
    return f"http://{host}:{port}"
