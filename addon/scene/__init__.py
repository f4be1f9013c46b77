"""Characters, parts, clips and actions as Blender holds them. The importer and the exporter both build on this."""
