"""The type of the arrays that hold times."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
