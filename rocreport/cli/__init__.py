"""The argument parser, and one module for each command."""
