"""What Seamline sets up on the desktop."""
