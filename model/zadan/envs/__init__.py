"""The game for bots, through other libraries. Each module imports only its own."""
