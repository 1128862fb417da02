"""The test LMS on loopback. To a browser, 127.0.0.1 is another site than the tool's localhost."""

import json
import threading
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from urllib.parse import urlencode
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, JsonResponse
from django.utils.html import format_html

from tests.lms import services
from tests.lms.platform import Lms

TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
REGISTRATION_TOKEN = "leave-to-register"
FRAME = """<!doctype html><html lang="en"><title>LMS</title><h1>{}</h1>
<iframe name="tool" title="Tool" src="{}" style="width: 98%; height: 80vh"></iframe>
<script>addEventListener("message", (event) => document.title = event.data.subject)</script>"""
LAUNCH = """<form method="post" action="{launch_url}"><input type="hidden" name="state"
value="{state}"><input type="hidden" name="id_token" value="{id_token}"></form>
<script>document.forms[0].submit()</script>"""


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _Quiet(WSGIRequestHandler):
    def log_message(self, *details):
        pass


@contextmanager
def running_lms():
    def application(environ, start):
        request = WSGIRequest(environ)
        lms.calls.append((request.method, request.path))
        response = lms.intercept(request) or _route(lms, request)
        start(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return iter(response)

    with make_server("127.0.0.1", 0, application, _Server, _Quiet) as server:
        lms = Lms(address=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield lms
        finally:
            server.shutdown()


def framed(lms, address):
    """The LMS's page that shows the address in a frame."""
    return f"{lms.address}/frame?{urlencode({'src': address})}"


def registration_query(lms):
    """What the LMS adds to a tool's registration link."""
    configuration = f"{lms.address}/openid-configuration"
    return urlencode(
        {"openid_configuration": configuration, "registration_token": REGISTRATION_TOKEN}
    )


def configuration(lms):
    return {
        "issuer": lms.address,
        "authorization_endpoint": f"{lms.address}/auth",
        "token_endpoint": f"{lms.address}/token",
        "jwks_uri": f"{lms.address}/keys",
        "registration_endpoint": f"{lms.address}/register",
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {"version": "1"},
    }


def _route(lms, request):
    match request.path.strip("/").split("/"):
        case ["keys"]:
            return JsonResponse(lms.get_jwks())
        case ["token"]:
            return JsonResponse(lms.get_access_token(request.POST.dict()))
        case ["auth"]:
            return HttpResponse(format_html(LAUNCH, **lms.authorise(request.GET.dict())))
        case ["frame"]:
            return HttpResponse(format_html(FRAME, "The LMS", request.GET["src"]))
        case ["openid-configuration"]:
            return JsonResponse(configuration(lms))
        case ["register"] if request.headers["Authorization"] == f"Bearer {REGISTRATION_TOKEN}":
            lms.know_tool(tool := json.loads(request.body))
            deployed = tool[TOOL_CONFIGURATION] | {"deployment_id": lms.deployment_id}
            return JsonResponse(tool | {"client_id": lms.client_id, TOOL_CONFIGURATION: deployed})
        case ["courses", course, "linked"]:
            added = lms.accept_deep_link(lms.courses[course], request.POST["JWT"])
            return HttpResponse(format_html("<h1>Added {}</h1>", added[0].title))
        case ["courses", course, "members"]:
            return services.members(lms, request, lms.courses[course])
        case ["courses", course, "items", *rest]:
            return services.gradebook(lms, request, lms.courses[course], *rest)
        case ["favicon.ico"]:
            return HttpResponse(status=204)
    return HttpResponse(status=404)
