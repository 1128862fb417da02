"""The two steps by which a link in the LMS's frame opens signed in, in a new tab."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from assessment.lti.framing import open_to
from assessment.lti.middleware import TAB_ROUTE
from assessment.lti.tabs import tab_pass, take_session
from evenmark.admin.pages import next_page
from evenmark.admin.site import site


@site.public_page(f"{TAB_ROUTE}pass/", "lti_tab_pass", "POST")
def give_pass(request: HttpRequest) -> HttpResponse:
    if not getattr(request, "lti_platform", None):
        raise Http404
    return JsonResponse({"pass": tab_pass(request)})


@site.public_page(TAB_ROUTE, "lti_tab", "POST")
@csrf_exempt
@sensitive_post_parameters()
def open_tab(request: HttpRequest) -> HttpResponse:
    """The tab has no CSRF cookie yet. The pass does that work."""
    language = take_session(request, request.POST.get("pass", ""))
    if language is None:
        return redirect("evenmark:lti_ended")
    response = redirect(next_page(request.POST) or "evenmark:desk")
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language)
    return open_to(response, ())
