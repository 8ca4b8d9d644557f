"""Figures. Each is a function from results to a Figure, or to None if the data is lacking."""
