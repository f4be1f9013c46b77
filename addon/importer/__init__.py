"""Building a scene from a model."""
