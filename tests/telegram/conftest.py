import pytest

from hoshi.channels.telegram import TelegramChannel


@pytest.fixture
async def channel(telegram):
    channel = TelegramChannel(telegram.token, telegram.url)
    await channel.start()
    yield channel
    await channel.aclose()


@pytest.fixture
def ben(telegram):
    return telegram.person("Ben")


@pytest.fixture
def marisol(telegram):
    return telegram.person("Marisol", language="es")


@pytest.fixture
def family(telegram, ben, marisol):
    return telegram.group("Family", ben, marisol)


@pytest.fixture
def forum(telegram, ben, marisol):
    return telegram.group("Family", ben, marisol, forum=True)
