"""The coverage, type I error and power of every default interval and test, in simulated studies."""
