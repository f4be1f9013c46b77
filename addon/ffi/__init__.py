"""libwolfmodel for Python. Nothing in this package imports bpy, and nothing outside it imports ctypes."""
