"""The daemon: its protocol, its trust checks and its worker process."""
