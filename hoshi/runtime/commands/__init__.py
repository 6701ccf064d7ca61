"""The commands that steer Hoshi itself."""

from hoshi.core.posts import Post
from hoshi.core.words import LANGUAGES, catalogue
from hoshi.house import House
from hoshi.house.features import Feature, Scope
from hoshi.runtime.commands import mode, notebook, settings, why
from hoshi.runtime.workshop import Workshop


def menus() -> dict[str, dict[str, str]]:
    return {language: catalogue("menu", language) for language in LANGUAGES}


def features(house: House, workshop: Workshop) -> list[Feature]:
    def show_help(scope: Scope, argument: str) -> Post:
        menu = "\n".join(f"/{name} – {meaning}" for name, meaning in menus()[scope.words.language].items())
        return Post(scope.words("access.help", name=house.settings.name, menu=menu))

    def start(scope: Scope, argument: str) -> Post:
        # The link that adds Hoshi to a group sends this too, right after the greeting.
        return Post() if argument and not scope.chat.private else show_help(scope, argument)

    def stop(scope: Scope, argument: str) -> Post:
        return Post() if workshop.stop(scope.message) else Post(scope.words("work.nothing_running"))

    return [
        Feature(commands={"help": show_help, "start": start, "stop": stop}),
        mode.feature(house),
        settings.feature(house),
        why.feature(house),
        notebook.feature(house, workshop),
    ]
