from datetime import date

import pytest

from hoshi.core.errors import Refused
from hoshi.tools import lists
from hoshi.tools.lists.editing import MAX_ITEMS
from tests.tools.household_kit import Home, receipt


@pytest.fixture
def home():
    return Home(lists.feature)


def test_items_are_added_once_whatever_their_case_or_accents(home):
    assert receipt(home.command("list", "add Limón, 1,5 kg rice; limon\n牛奶，鸡蛋")) == (
        "Added to shopping: Limón, 1,5 kg rice, 牛奶, 鸡蛋"
    )
    assert receipt(home.command("list", "la lista de la compra AÑADE LIMON, pan", by=home.marisol)) == (
        "Ya estaba en shopping: Limón\nAñadido a shopping: pan"
    )


def test_a_named_list_is_apart_and_is_mentioned(home):
    home.command("list", "Camping trip add torch")
    home.command("list", "add milk")
    assert home.command("list").text == "⬜ milk\n\nOther lists: Camping trip (1)"
    assert home.command("list", "camping TRIP").plain.startswith("Camping trip\n⬜ torch")
    assert home.command("list", "beach").text.startswith("There is nothing on “beach”.")


def test_two_taps_on_one_button_agree_and_clearing_has_an_undo(home):
    home.command("list", "add milk, eggs")
    board = home.command("list")
    home.press(board, "milk")
    board = home.press(board, "milk", by=home.marisol).post
    assert board.text == "✅ milk\n⬜ eggs"
    assert home.press(board, "Quitar lo tachado").post.text == "⬜ eggs"
    assert home.sent()[0].text == "By Ben:\nRemoved from shopping: milk"
    assert home.undo()
    assert home.command("list").text == "✅ milk\n⬜ eggs"


def test_adding_a_ticked_item_puts_it_back(home):
    home.command("list", "add milk")
    home.command("list", "tick MILK")
    home.command("list", "add milk")
    assert home.command("list").text == "⬜ milk"


def test_an_unmatched_tick_shows_the_model_the_list(home):
    home.use("edit_list", add=["milk"])
    missed = home.use("edit_list", tick=["leche"])
    assert '[ ] 1 "milk"' in missed.text
    assert missed.receipts == ()
    assert receipt(home.use("edit_list", tick=[1])) == "Ticked off shopping: milk"


def test_a_command_changes_nothing_unless_every_item_is_there(home):
    home.command("list", "add milk")
    for words in ("remove milk, eggs", "remove 1"):
        with pytest.raises(Refused, match="not_on_it"):
            home.command("list", words)
    assert home.store.items.count() == 1


def test_a_person_and_a_date_make_a_to_do(home):
    added = home.use("edit_list", add=["forms"], person="Teo", due="2027-03-05")
    assert receipt(added) == "Added to to-do: forms (Teo; Fri, Mar 5)"
    home.use("edit_list", list="tareas", add=["Forms"], due="2027-03-04")
    (item,) = home.store.items.due_by(home.group.id, date(2027, 3, 4))
    assert item.assignee == "Teo"


def test_only_removing_more_than_three_is_a_bulk_deletion(home):
    home.use("edit_list", add=list("abcd"))
    assert home.preview("edit_list", remove=list("abc")).deletions == 0
    assert home.preview("edit_list", remove=list("abcd")).deletions == 4
    assert home.store.items.count() == 4


def test_in_private_a_member_reads_and_adds_to_the_groups_list(home):
    private = home.say(chat=home.private)
    assert (
        receipt(home.use("edit_list", private, add=["milk"], group="Familia"))
        == "Added to shopping (Familia): milk"
    )
    assert "milk" in home.use("show_list", private, group="familia").text
    with pytest.raises(Refused, match="add_only"):
        home.use("edit_list", private, remove=["milk"], group="Familia")


def test_a_private_list_is_out_of_a_groups_reach(home):
    home.command("list", "add ring", chat=home.private)
    assert "ring" not in home.use("edit_list", tick=[1], group="Ben").text + home.feature.context(home.say())
    with pytest.raises(Refused):
        home.press(home.command("list", chat=home.private), "ring")
    assert not home.store.items[1].done


def test_a_full_list_fits_its_messages_and_refuses_more(home):
    home.use(
        "edit_list",
        add=[f"{number} {'x' * 290}" for number in range(MAX_ITEMS)],
        list="n" * 40,
        person="p" * 40,
    )
    board = home.command("list", "n" * 40)
    assert len(board.plain) < 4096
    assert home.press(board, "2/").post.text.startswith("⬜ 24 x")
    with pytest.raises(Refused, match="full"):
        home.use("edit_list", add=["one more"], list="n" * 40)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("add torch to camping", "Added to camping: torch"),
        ("add pegs, gas to the camping list", "Added to camping: pegs, gas"),
        ("add to camping: stove, gas", "Added to camping: stove, gas"),
        ("camping: stove", "Added to camping: stove"),
        ("add cake to our party list", "Added to party: cake"),
        ("add jam to the list", "Added to shopping: jam"),
        ("add bins to to-do", "Added to to-do: bins"),
        ("añade pilas a la lista de la compra", "Added to shopping: pilas"),
        ("agrega cuerda a camping", "Added to camping: cuerda"),
        ("add tickets to Rome", "Added to shopping: tickets to Rome"),
        ("add ham, jam, and tea", "Added to shopping: ham, jam, tea"),
        ("add a lemon\nham", "Added to shopping: a lemon, ham"),
        ("buy butter", "Added to shopping: butter"),
        ("to buy add lamp", "Added to to buy: lamp"),
        ("remove tent from camping", "Removed from camping: tent"),
        ("quita eggs de la lista", "Removed from shopping: eggs"),
        ("got egg", "Ticked off shopping: eggs"),
        ("done oat", "Ticked off shopping: oat milk"),
        ("tick tent", "Ticked off camping: tent"),
        ("camping remove all", "Removed from camping: tent"),
    ],
)
def test_the_command_reads_the_ways_that_people_put_it(home, words, said):
    home.command("list", "add oat milk, soy milk, eggs")
    home.command("list", "camping add tent")
    assert receipt(home.command("list", words)) == said


@pytest.mark.parametrize("words", ["tick milk", "tick 2", "remove eggs, ham", "beach remove all", "clear"])
def test_the_command_does_not_guess_at_an_item(home, words):
    home.command("list", "add oat milk, soy milk, 2 lemons, eggs")
    with pytest.raises(Refused):
        home.command("list", words)


@pytest.mark.parametrize("words", ["", "all", "ver", "show camping", "our camping list"])
def test_a_chats_only_list_is_shown_however_it_is_asked_for(home, words):
    home.command("list", "camping add tent")
    assert home.command("list", words).text == "⬜ tent"


def test_clear_removes_only_what_is_ticked(home):
    home.command("list", "add milk, eggs")
    home.command("list", "tick milk")
    assert receipt(home.command("list", "clear")) == "Removed from shopping: milk"
