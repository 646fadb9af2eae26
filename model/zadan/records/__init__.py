"""Records: reading them as JSON or typed text, judging them, and telling them in words."""
