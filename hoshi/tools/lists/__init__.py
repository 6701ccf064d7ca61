"""Shared lists and to-dos: two tools, /list, and buttons that tick."""

from hoshi.house import House
from hoshi.house.features import Effect, Feature, Tool
from hoshi.tools.lists.board import Board
from hoshi.tools.lists.editing import Editor


def feature(house: House) -> Feature:
    editor = Editor(house)
    board = Board(house, editor)
    return Feature(
        tools=(Tool(editor.edit_list, Effect.WRITE, editor.preview), Tool(editor.show_list)),
        commands={"list": board.command},
        buttons={"tick": board.tick, "list": board.turn, "list_open": board.open, "list_clear": board.clear},
        context=editor.context,
    )
