"""Makes the sample soldier. It shares no code with the library, so its files can judge the library's readers."""
