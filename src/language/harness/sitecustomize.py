"""Runs before every Python entry. Golfed code recurses where other code would loop."""

import sys

sys.setrecursionlimit(200_000)
