"""The typed program that the checker makes and the engine runs. Nothing here changes once a game is loaded."""
