"""The least that a bot on the two SDKs can do: poll, ask, send. It keeps nothing."""

import asyncio
import os

import anthropic
import telegram


async def main() -> None:
    claude = anthropic.AsyncAnthropic()
    async with telegram.Bot(os.environ["TELEGRAM_BOT_TOKEN"], f"{os.environ['TELEGRAM_API_URL']}/bot") as bot:
        offset = None
        while True:
            for update in await bot.get_updates(offset, timeout=50):
                offset = update.update_id + 1
                if update.message and update.message.text:
                    reply = await claude.messages.create(
                        model=os.environ["HOSHI_MODEL"],
                        max_tokens=1024,
                        messages=[{"role": "user", "content": update.message.text}],
                    )
                    text = "".join(block.text for block in reply.content if block.type == "text")
                    await bot.send_message(update.message.chat_id, text)


if __name__ == "__main__":
    asyncio.run(main())
