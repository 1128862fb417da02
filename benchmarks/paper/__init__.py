"""Yagi and Uto's (2019) experiments, behind docs/paper.md.

Run each as `python -m benchmarks.paper.NAME` from the root: `recovery`, `dimensions`, `halo`,
`stability`, `overlap` or `sampler`.
"""
