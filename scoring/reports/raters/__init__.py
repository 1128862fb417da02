"""What a result says of each rater, and of how the raters are linked."""
