"""LTI 1.3: Evenmark as a tool inside Moodle, Canvas and other LMSs."""
