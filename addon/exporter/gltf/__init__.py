"""Writing a character or a model as glTF.

Blender's exporter writes the meshes, skins and materials from a scratch scene. It knows only one frame rate, and plays
every action again for every object, so the clips are sampled here and added to its file.
"""
