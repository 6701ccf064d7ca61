import pytest

from tests.scenarios.family import Family


@pytest.fixture
async def asleep(telegram, claude, jev, tmp_path, caplog):
    """A family whose Hoshi has not been started yet."""
    family = Family(telegram, claude, jev, tmp_path / "home")
    yield family
    await family.stop()
    errors = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert family.expects_errors or not errors, [caplog.handler.format(error) for error in errors]


@pytest.fixture
async def family(asleep):
    await asleep.start()
    return asleep
