"""Evenmark's own admin site, which a course role opens, and what apps register with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.contrib.admin import AdminSite
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from evenmark.conf import text_setting
from evenmark.models import CourseRow
from evenmark.rendering import render_later
from evenmark.services.access import may_teach

View = TypeVar("View", bound=Callable[..., HttpResponseBase])
Panel = Callable[[HttpRequest, Any], str]

# Django means these for staff: they know nothing of courses, and some reach any model's rows.
REPLACED_VIEWS = {"index", "logout", "app_list", "autocomplete", "view_on_site"}
REPLACED_VIEWS |= {"password_change", "password_change_done"}


def _signed_in(view: View) -> Any:
    return never_cache(login_required(csrf_protect(view)))


def _open_to_all(view: View) -> Any:
    return login_not_required(never_cache(csrf_protect(view)))


class InstructorSite(AdminSite):
    site_title = site_header = "Evenmark"
    site_url = None
    enable_nav_sidebar = False
    final_catch_all_view = False
    account_form: type[ModelForm[Any]] | None = None
    """Makes an account for somebody who is invited. Without it they are only asked to sign in."""
    password_form: Callable[[HttpRequest, Any], Any] | None = None
    """Made from the request and its data, in place of Django's form for changing a password."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._pages: list[URLPattern] = []
        self._panels: dict[type[CourseRow], list[Panel]] = defaultdict(list)

    def page(self, route: str, name: str, methods: str = "GET") -> Callable[[View], View]:
        """Register a view as `evenmark:<name>`, for instructors only."""
        return self._registrar(route, name, methods, self.admin_view)

    def desk_page(self, route: str, name: str, methods: str = "GET") -> Callable[[View], View]:
        """Register a view under `my/` for whoever is signed in. It must show only their own."""
        return self._registrar(f"my/{route}", name, methods, _signed_in)

    def public_page(self, route: str, name: str, methods: str = "GET") -> Callable[[View], View]:
        """Register a view for anybody at all. A secret in its address must be what admits."""
        return self._registrar(route, name, methods, _open_to_all)

    def _registrar(
        self, route: str, name: str, methods: str, guard: Callable[[Any], Any]
    ) -> Callable[[View], View]:
        def register(view: View) -> View:
            allowed = require_http_methods(methods.replace("GET", "GET HEAD").split())
            # Services keep their own transactions short. A host's would last a whole upload.
            guarded = transaction.non_atomic_requests(guard(allowed(view)))
            self._pages.append(path(route, guarded, name=name))
            return view

        return register

    def panel(self, model: type[CourseRow], *, first: bool = False) -> Callable[[Panel], Panel]:
        """Register a section for the page of a row that belongs to a lower app."""

        def register(panel: Panel) -> Panel:
            self._panels[model].insert(0 if first else len(self._panels[model]), panel)
            return panel

        return register

    def panels(self, request: HttpRequest, row: CourseRow) -> list[str]:
        return [panel(request, row) for panel in self._panels[type(row)]]

    def render(
        self, request: HttpRequest, template: str, title: object, /, **context: Any
    ) -> TemplateResponse:
        """A page with the site's header. `trail` lists the rows that lead to it."""
        request.current_app = self.name
        shell = {**self.each_context(request), "title": title, "subtitle": None}
        shell["hosted"] = bool(text_setting("BASE_TEMPLATE"))
        return render_later(request, template, shell | context)

    def has_permission(self, request: HttpRequest) -> bool:
        return may_teach(request.user)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The home page lists courses, not models."""
        return []

    def get_urls(self) -> list[URLPattern | URLResolver]:
        inherited = super().get_urls()
        kept = [url for url in inherited if getattr(url, "name", "") not in REPLACED_VIEWS]
        # Signing out is outside the guard, so that somebody who was refused can do it.
        return [*self._pages, path("logout/", self.logout, name="logout"), *kept]

    def login(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """Leave signing in to the project, and tell those without the role why they stay out."""
        wanted = request.GET.get("next", "")
        if not url_has_allowed_host_and_scheme(wanted, allowed_hosts=None):
            wanted = reverse("evenmark:index")
        if "HX-Request" in request.headers:
            return HttpResponse(headers={"HX-Refresh": "true"})
        if not request.user.is_authenticated:
            return redirect_to_login(wanted)
        if self.has_permission(request):
            return redirect("evenmark:index")
        if urlsplit(wanted).path == reverse("evenmark:index"):
            return redirect("evenmark:desk")
        refusal = self.render(
            request, "evenmark/admin/not_instructor.html", _("These pages are for instructors")
        )
        refusal.status_code = 403
        return refusal


site = InstructorSite("evenmark")
