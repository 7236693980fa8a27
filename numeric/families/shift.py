"""Symmetric laws with a location and a width."""

from numeric.families.base import Ends, LocationScale, Shift

__all__ = ["Ends", "LocationScale", "Shift"]
