"""The table at a terminal: playing a game, and stepping through a replay. All of it is drawn from views and logs."""
