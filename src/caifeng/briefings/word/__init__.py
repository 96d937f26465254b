"""Word output: our own template, and the checking and filling of any template."""
