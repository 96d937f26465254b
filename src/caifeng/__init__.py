"""caifeng (采风): give it a list of websites; get a clean table of what they publish."""

__version__ = "0.1.0"
