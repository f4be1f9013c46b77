"""Making a model from a scene."""
