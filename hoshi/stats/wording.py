"""A week in a few lines, short enough for a photo's caption."""

from babel.dates import format_interval, get_day_names
from babel.numbers import format_currency, format_decimal

from hoshi.core.decisions import Action
from hoshi.core.posts import Post
from hoshi.core.words import Words, clip
from hoshi.stats.week import Week

ACTIONS = (Action.IGNORE, Action.NEW_TURN, Action.STEER)
PLANS_SHOWN = 4
_PLAN_LENGTH = 44


def describe(week: Week, words: Words) -> Post:
    blocks = (_decisions(week, words), _conduct(week, words), _ahead(week, words))
    text = "\n\n".join("\n".join(lines) for lines in blocks if lines)
    return Post(text, title=words("stats.title", period=period(week, words)))


def period(week: Week, words: Words) -> str:
    return str(format_interval(week.start.date(), week.end.date(), "MMMd", locale=words.language))


def number(value: float, words: Words) -> str:
    return str(format_decimal(value, "#,##0.#", locale=words.language))


def counted(key: str, count: int, words: Words, **values: object) -> str:
    return words(f"stats.{key}", count=count, number=number(count, words), **values)


def shares(week: Week) -> dict[Action, str]:
    """Whole percentages that add up to 100, and never round some to none or most to all."""
    counts, total = week.decisions, week.messages or 1
    percent = {action: 100 * count // total for action, count in counts.items()}
    by_remainder = sorted(Action, key=lambda action: -(100 * counts[action] % total))
    for action in by_remainder[: -sum(percent.values()) % 100]:
        percent[action] += 1
    extremes = {0: "<1%", 100: ">99%"}
    return {
        action: (0 < counts[action] < total and extremes.get(share)) or f"{share}%"
        for action, share in percent.items()
    }


def _decisions(week: Week, words: Words) -> list[str]:
    if not week.messages:
        return [words("stats.no_messages")]
    lines = [counted("seen", week.messages, words)]
    for action in ACTIONS:
        line = counted(action, week.decisions[action], words, share=shares(week)[action])
        lines.append(f"{line}: {words(f'stats.{action}_means')}" if week.decisions[action] else line)
    return lines


def _conduct(week: Week, words: Words) -> list[str]:
    def figures(key: str, **counts: int) -> str:
        if not any(counts.values()):
            return words(f"stats.no_{key}")
        return words(f"stats.{key}", **{name: counted(name, count, words) for name, count in counts.items()})

    lines = []
    if week.messages:
        lines.append(figures("doubts", uncertain=week.uncertain, failed_open=week.failed_open))
        lines.append(figures("slips", misses=week.misses, interruptions=week.interruptions))
    lines.append(figures("firings", reminders=week.reminders, done=week.reminders_done))
    if week.judge_median_ms is not None:
        lines.append(words("stats.speed", time=_duration(week.judge_median_ms, words)))
    return [*lines, _cost(week.cost_usd, words)]


def _duration(milliseconds: float, words: Words) -> str:
    if milliseconds >= 1000:
        return f"{number(milliseconds / 1000, words)} s"
    return f"{number(round(milliseconds), words)} ms" if milliseconds >= 1 else words("stats.instant")


def _cost(usd: float, words: Words) -> str:
    if usd < 0.005:
        return words("stats.under_a_cent" if usd > 0 else "stats.free")
    return words("stats.cost", amount=format_currency(usd, "USD", locale=words.language))


def _ahead(week: Week, words: Words) -> list[str]:
    weekdays = get_day_names("abbreviated", locale=words.language)
    lines = []
    for plan in week.ahead[:PLANS_SHOWN]:
        day = f"{weekdays[plan.at.weekday()]} {plan.at.day}"
        when = day if plan.all_day else f"{day}, {words.time(plan.at)}"
        lines.append(f"{when} · {clip(plan.text, _PLAN_LENGTH) or words('stats.untitled')}")
    if more := week.ahead[PLANS_SHOWN:]:
        lines.append(counted("more", len(more), words))
    if week.calendar_failed:
        lines.append(words("stats.calendar_failed"))
    return [words("stats.ahead"), *lines] if lines else []
