"""Find which questions test the same knowledge, and arrange them. Usable without Django."""
