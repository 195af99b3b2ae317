"""One file's text becomes its facts, in a child process."""
