"""The sidebar panel, and the tools in it."""
