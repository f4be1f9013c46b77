"""Models as a game shows them: found in its folders, textured, assembled into characters and played by clip."""
