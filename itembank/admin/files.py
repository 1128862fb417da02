"""Serving the files of items, which came from outside and may hold script."""

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404

from evenmark.admin.pages import download, find
from evenmark.admin.site import site
from itembank.models import Bank, ItemFile

IMAGE_TYPES = {
    **{name: f"image/{name}" for name in ("png", "gif", "webp", "avif", "bmp", "jpeg")},
    "jpg": "image/jpeg",
    "svg": "image/svg+xml",
}


@site.page("banks/<int:bank_id>/files/<slug:digest>.<slug:extension>", "item_file")
def item_file(request: HttpRequest, bank_id: int, digest: str, extension: str) -> FileResponse:
    file = get_object_or_404(find(request, Bank, bank_id).files, digest=digest)
    return served_file(file, extension)


def served_file(file: ItemFile, extension: str) -> FileResponse:
    """An <img> draws it, and runs no script. Opened by itself, it is a download in a sandbox."""
    response = download(f"file.{extension}", bytes(file.content))
    response["Content-Type"] = IMAGE_TYPES.get(extension, "application/octet-stream")
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response["X-Content-Type-Options"] = "nosniff"
    return response
