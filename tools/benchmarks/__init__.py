"""The jobs of tools/benchmark.py. Each is a module with `add_options` and `report`."""
