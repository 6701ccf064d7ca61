"""The commands that steer Hoshi itself."""

from hoshi.core.posts import Post
from hoshi.core.words import LANGUAGES, catalogue
from hoshi.house import House
from hoshi.house.features import Feature, Scope
from hoshi.runtime.commands import mode, notebook, settings, why
from hoshi.runtime.feedback import Feedback
from hoshi.runtime.workshop import Workshop


def menus() -> dict[str, dict[str, str]]:
    return {language: catalogue("menu", language) for language in LANGUAGES}


def features(house: House, workshop: Workshop, feedback: Feedback) -> list[Feature]:
    def show_help(scope: Scope, argument: str) -> Post:
        menu = "\n".join(f"/{name} – {meaning}" for name, meaning in menus()[scope.words.language].items())
        return Post(scope.words("access.help", name=house.settings.name, menu=menu))

    def stop(scope: Scope, argument: str) -> Post:
        if workshop.stop(scope.message):
            return Post()
        idle = scope.words("work.nothing_running")
        return Post(idle if scope.chat.private else f"{idle} {feedback.hush(scope.message)}")

    return [
        Feature(commands={"help": show_help, "start": show_help, "stop": stop}),
        mode.feature(house),
        settings.feature(house),
        why.feature(house),
        notebook.feature(house, workshop),
    ]
