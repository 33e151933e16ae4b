"""The type of a NumPy array. Its shape and element type are noted where it is used."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
