"""What readings and house rules do to the game. It returns data, which `report` renders."""
