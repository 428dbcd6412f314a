"""The rows of src/cli/bench/rows/ in other libraries, a module for each group."""
