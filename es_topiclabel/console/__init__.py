"""What the bundled commands and those of plugins share: the terminal, and the flags that reach an engine."""
