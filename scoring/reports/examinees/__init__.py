"""What a run shows about its examinees: reliability, the Wright map, abilities and profiles."""
