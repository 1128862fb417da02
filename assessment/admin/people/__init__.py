"""An exam's People tab, and the page that an invitation link opens."""

from assessment.admin.people import actions, editing, invitations, joining, lists, rosters

__all__ = ["actions", "editing", "invitations", "joining", "lists", "rosters"]
