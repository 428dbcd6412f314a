"""The sweeps' cases for ferry.numpy. Each module has a function `cases`."""
