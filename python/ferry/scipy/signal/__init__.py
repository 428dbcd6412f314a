"""scipy.signal: convolution, filters and spectra. docs/signals.md is the manual."""

# ruff: noqa: F403
from . import windows as windows
from ._convolution import *
from ._design import *
from ._filtering import *
from ._spectra import *
from ._windows import *
