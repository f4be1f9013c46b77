"""The games as judges: RTCW's renderer alone, and the whole of RTCW and OpenArena. See docs/building.md.

Nothing here shares code with wolfmodel, so a mistake in wolfmodel cannot hide in its judge.
"""
