"""What each task costs: durations, devices, channels, link models and the bundled catalogue."""
