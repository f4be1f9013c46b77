"""Making a new character or weapon from what is in the scene."""
