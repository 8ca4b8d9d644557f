"""The harness. Data flows one way: measure → store → analyse → draw. Nothing here is public."""

__version__ = "3.0.0"
