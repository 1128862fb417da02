"""An exam's tasks."""

import mimetypes
from base64 import b64encode

from django.utils.safestring import SafeString, mark_safe

from assessment.models import Task
from itembank.items import IMAGE_FOLDER
from itembank.markup import sanitised
from itembank.tex import with_maths


def prompt_html(task: Task) -> SafeString:
    """The question, safe to show. Its files are inline, so they reach only whoever may see it."""
    files = task.prompt_files.all() if IMAGE_FOLDER in task.prompt else []
    contents = {file.name: bytes(file.content) for file in files}

    def address(name: str) -> str:
        kind = mimetypes.guess_type(name)[0] or ""
        if not kind.startswith(("image/", "audio/", "video/")):
            kind = "application/octet-stream"
        return f"data:{kind};base64,{b64encode(contents.get(name, b'')).decode()}"

    return mark_safe(with_maths(sanitised(task.prompt, address)))
