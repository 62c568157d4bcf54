"""The commands that come with the package: faceflux, faceflux-plot and faceflux-render."""

from faceflux.errors import Error


class Refusal(Error):
    """The options ask for what this result cannot show."""
