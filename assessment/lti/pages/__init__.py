"""LTI's pages. Importing a module registers its pages with the site."""

from assessment.lti.pages import choosing, connection, entrance, platforms, tabs

__all__ = ["choosing", "connection", "entrance", "platforms", "tabs"]
