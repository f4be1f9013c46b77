"""Every operator, panel and menu, and the preferences. They gather options, call the other packages and report."""
