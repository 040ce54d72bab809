"""These modules start runs: they choose the defaults, read presets, and say when a setting applies."""
