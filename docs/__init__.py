"""The manual, which is installed as the package `mlpsim_manual` so that Help can show it offline."""
