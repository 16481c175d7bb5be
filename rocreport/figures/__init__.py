"""Rendering of a FigureSpec as an image. Importing `specs` does not load matplotlib."""
