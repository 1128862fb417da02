"""The pages on which tests are assembled."""

from itembank.admin.assembly import asking, overview, places

__all__ = ["asking", "overview", "places"]
