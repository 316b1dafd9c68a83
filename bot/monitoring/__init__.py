"""What an operator sees: logs, metrics, health endpoints and the checks of `rescatter status`."""
