"""State graphs: every state that a game can reach, searched with the compiled rules."""
