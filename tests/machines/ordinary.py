"""A small game with Cyrillic names, and every command that can be run on it."""

GAME = "гра.rules"
RULES = """\
game "Ґава":
    players 2 to 3
setting ціль = 2
die кубик: 1, 2, 3
kind Карта:
    сила = 1
    home = колода
    works in рука
zone колода of Карта, seen by nobody
player:
    очки = 0
    zone рука of Карта, seen by owner
ability Приз(n) of Карта: "Дає {n} ♥."
    after turn by me: me.очки += n
Карта "Їжак", "Єнот", "Лис", "Вовк": Приз 1
Карта "Сова":
    copies: 2
    сила: 3
action взяти:
    move top of колода to me.рука
action грати(карта from me.рука):
    me.очки += карта.сила + roll кубик
    move карта to box
phase game:
    shuffle колода
    repeat ціль times: one turn each from first of players: do one of взяти, грати
value score(who: Player) = who.очки
scenario "початок":
    start
    expect P1 can play "взяти"
"""
SHEET = "name,сила\nЛис,4\n"
LAB = "--games 4 --jobs 1 --seed 1 --seats random"
COMMANDS = {
    "check": "check {game}",
    "show": "show {game}",
    "diff": "diff {game} --set ціль=3",
    "test": "test {game} --games 2",
    "cards list": "cards list {game} --cards колода.csv",
    "play": "play {game} --seats greedy,random --seed 1",
    "simulate": f"simulate {{game}} {LAB}",
    "compare": f"compare {{game}} --set ціль=3 {LAB}",
    "sweep": f"sweep {{game}} ціль=1..2 {LAB}",
    "balance": f"balance {{game}} --card Лис {LAB}",
}
"""Those that take a game, and print a result."""
WRITERS = {
    "запис.replay": "play {game} --seats random --seed 1 --record {file}",
    "нова.csv": "cards export {game} -o {file}",
    "нова.xlsx": "cards export {game} -o {file}",
    "друк.pdf": "cards print {game} Лис -o {file}",
    "зміни.html": "diff {game} --set ціль=3 -o {file}",
    "звіт.json": f"simulate {{game}} {LAB} -o {{file}}",
}
"""Those that write a file, by its name."""


def words(command, game=GAME, file=""):
    return [word.format(game=game, file=file) for word in command.split()]
