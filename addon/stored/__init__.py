"""What the add-on keeps in a .blend. Files outlive releases: add to it, and never rename or renumber."""
