"""Runs before every Python entry. Golfed code recurses where other code would loop."""

import sys

sys.setrecursionlimit(200_000)

if sys._xoptions.pop("judge_warm", None):
    __import__("parent")
    del sys.modules["parent"]
