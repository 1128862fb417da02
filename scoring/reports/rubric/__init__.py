"""What a run shows about its rubric: dimensions, criteria and levels."""
