"""Bots that know no game, and the way to seat one of your own."""

from rulelang.bots.protocol import Bot, BotError, Question, ask
from rulelang.bots.registry import BOT_NAMES, make_bot

__all__ = ["BOT_NAMES", "Bot", "BotError", "Question", "ask", "make_bot"]
