"""What all of Evenmark stands on: courses and roles, jobs, the audit trail, tables, charts."""
