"""Launching with Django's test client as the browser."""

from urllib.parse import parse_qsl, urlsplit

from django.test import Client

from tests.factories import url


def signed_launch(client, lms, course, subject, activity=None, **claims):
    """Go through the login, and return the form that the LMS would post."""
    onward = client.get(lms.login_url(course, subject, activity))
    at_the_lms = client.get(onward.url).url
    form = lms.authorise(dict(parse_qsl(urlsplit(at_the_lms).query)), claims)
    return {name: form[name] for name in ("state", "id_token")}


def launch(client, *details, **claims):
    """The page where the launch ends."""
    return client.post(url("lti_launch"), signed_launch(client, *details, **claims), follow=True)


def visitor(*details, **claims):
    return launch(Client(), *details, **claims)


def place_of(page):
    return page.request["PATH_INFO"]


def submit(page, **fields):
    """Send the form of the page."""
    return page.client.post(page.wsgi_request.get_full_path(), fields, follow=True)
