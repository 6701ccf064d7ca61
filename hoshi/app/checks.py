"""Asking each outside service whether it accepts Hoshi's settings."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from enum import StrEnum

from hoshi.channels.telegram import TelegramChannel
from hoshi.channels.telegram.transport import Conflict
from hoshi.config import Settings
from hoshi.core.chats import Chat
from hoshi.core.errors import Problem, SendError
from hoshi.core.events import Identity
from hoshi.core.ports import Standing

_SECONDS = 15
# Another copy of Hoshi polls again five seconds after being cut off, which then cuts this poll off.
_LISTEN_SECONDS = 7

PRIVACY_FIX = (
    "Make the bot an admin of the group. Or send /setprivacy to @BotFather and choose Disable; "
    "if the bot is in the group already, remove it and add it again."
)


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    status: Status
    detail: str
    fix: str = ""


async def identify(settings: Settings) -> Identity:
    async with aclosing(TelegramChannel(settings.telegram_token, settings.telegram_url)) as channel:
        try:
            return await channel.identify()
        except SendError as error:
            raise Problem(f"Telegram cannot be reached ({error}).") from None


async def telegram(settings: Settings, groups: Sequence[Chat], *, may_poll: bool) -> list[Finding]:
    if not settings.telegram_token:
        return [Finding("token", Status.FAILED, "TELEGRAM_BOT_TOKEN is not set.", "Run `hoshi setup`.")]
    try:
        me = await identify(settings)
    except Problem as problem:
        fix = "Check the network and TELEGRAM_API_URL, or give `hoshi setup` the token again."
        return [Finding("token", Status.FAILED, str(problem), fix)]
    findings = [Finding("token", Status.OK, f"Telegram knows the bot as @{me.username}.")]
    async with aclosing(TelegramChannel(settings.telegram_token, settings.telegram_url)) as channel:
        rights = [await _rights(channel, me, group) for group in groups]
        if me.hears_groups:
            findings.append(Finding("privacy mode", Status.OK, "Off: the bot hears its groups."))
        elif rights and all(finding.status is Status.OK for finding in rights):
            findings.append(Finding("privacy mode", Status.OK, "On, but an admin hears everything anyway."))
        else:
            detail = "On: in a group the bot hears only commands and replies, unless it is an admin."
            findings.append(Finding("privacy mode", Status.WARNING, detail, PRIVACY_FIX))
        return [*findings, *rights, *([await _rivals(channel)] if may_poll else [])]


async def _rights(channel: TelegramChannel, me: Identity, group: Chat) -> Finding:
    name, title = "admin rights", repr(group.title or group.address)
    try:
        standing = await channel.standing(group.address, me.id)
    except SendError as error:
        return Finding(name, Status.WARNING, f"{title} could not be looked up ({error}).", "Try again.")
    if standing is Standing.ADMIN:
        return Finding(name, Status.OK, f"An admin of {title}.")
    if standing is Standing.ABSENT:
        return Finding(name, Status.WARNING, f"Not a member of {title}.", "Add the bot to the group.")
    if not me.hears_groups:
        return Finding(name, Status.FAILED, f"Not an admin of {title}, so it cannot hear there.", PRIVACY_FIX)
    detail = f"Not an admin of {title}, so it does not see reactions there."
    return Finding(name, Status.WARNING, detail, "If you want that, make the bot an admin.")


async def _rivals(channel: TelegramChannel) -> Finding:
    try:
        await channel.poll(None, wait=_LISTEN_SECONDS)  # with no offset, it acknowledges nothing
    except Conflict as conflict:
        if "webhook" not in str(conflict).lower():
            return second_copy()
        fix = "Stop the program that set it, or give Hoshi its own token. Hoshi removes it on starting."
        return Finding("polling", Status.FAILED, "A webhook is taking this bot's messages.", fix)
    except SendError as error:
        return Finding("polling", Status.FAILED, f"Polling failed ({error}).", "Check the network.")
    return Finding("polling", Status.OK, "No webhook, and no other poller was seen.")


def second_copy() -> Finding:
    fix = "Stop the other copy, or revoke the token with @BotFather and run `hoshi setup`."
    return Finding("polling", Status.FAILED, "Another program is polling with this token.", fix)


async def claude(settings: Settings) -> list[Finding]:
    """Looking a model up is free. It does not show whether the account has credit."""
    if not settings.anthropic_key:
        detail = "ANTHROPIC_API_KEY is not set: commands and reminders work, but answers do not."
        return [Finding("claude", Status.WARNING, detail, "Run `hoshi setup`.")]
    from hoshi.judges.claude import DEFAULT_MODEL

    models = {"HOSHI_MODEL": settings.model}
    if settings.judge == "claude":
        models["HOSHI_JUDGE_MODEL"] = settings.judge_model or DEFAULT_MODEL
    findings = []
    for variable, model in models.items():
        findings.append(await _claude_model(settings, variable, model))
    return list(dict.fromkeys(findings))


async def _claude_model(settings: Settings, variable: str, model: str) -> Finding:
    import anthropic

    from hoshi.agent.claude import connect

    async with connect(settings) as connected:
        client = connected.with_options(timeout=_SECONDS, max_retries=0)
        try:
            try:
                await client.models.retrieve(model)
            except anthropic.NotFoundError:
                offered = ", ".join(each.id for each in (await client.models.list()).data[:8])
                fix = f"Set {variable} to one that it has, such as: {offered}."
                return Finding("model", Status.FAILED, f"The server has no model called {model}.", fix)
        except anthropic.NotFoundError:
            detail = "The server does not list its models, so the key and the model ids are unchecked."
            return Finding("claude", Status.WARNING, detail, "ANTHROPIC_BASE_URL should not end in /v1.")
        except (anthropic.AuthenticationError, anthropic.PermissionDeniedError):
            fix = "Make a new key in the Claude Console, and give it to `hoshi setup`."
            return Finding("claude", Status.FAILED, "ANTHROPIC_API_KEY is not accepted.", fix)
        except (anthropic.APIError, AttributeError, TypeError, ValueError) as error:  # junk gets through
            detail = f"Claude did not answer ({type(error).__name__})."
            return Finding("claude", Status.FAILED, detail, "Check the network and ANTHROPIC_BASE_URL.")
    return Finding("model", Status.OK, f"The key is accepted, and {model} is available.")


async def jev(settings: Settings) -> list[Finding]:
    """One tiny question, because Jev's list of models leaves out the pinned versions."""
    if settings.judge != "jev":
        return []
    import typesafe_sdk as sdk

    from hoshi.judges.jev import JevJudge

    judge = JevJudge(settings, settings.judge_model)
    try:
        async with judge.client as client:
            await client.system_one(state="Hello", questions={"hello": sdk.Noul(instructions="A greeting?")})
    except (sdk.TypeSafeAuthenticationError, sdk.TypeSafePermissionDeniedError):
        detail, fix = "TYPESAFE_API_KEY is not accepted.", "Replace it, or remove it to let Claude judge."
    except sdk.TypeSafeNotFoundError:
        detail, fix = f"Jev has no model called {judge.model}.", "Check HOSHI_JUDGE_MODEL."
    except sdk.TypeSafeError as error:
        detail, fix = (
            f"Jev did not answer ({type(error).__name__}).",
            "Check the network and TYPESAFE_BASE_URL.",
        )
    else:
        return [Finding("jev", Status.OK, f"The key is accepted, and {judge.model} answers.")]
    return [Finding("jev", Status.FAILED, detail, fix)]
