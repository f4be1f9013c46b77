"""Characters, parts, clips and tracks as Blender holds them. The importer and the exporter both build on this."""
