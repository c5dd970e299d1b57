"""What a user asks for. The command line and the Python API both call these."""
