"""Item banks: their files, their organisation, and their pages in the admin."""
