"""The floor: N calls through the Anthropic SDK on aiohttp, with nothing kept."""

import asyncio
import sys

import anthropic


async def main(calls: int, model: str, system: str, question: str) -> None:
    waiting = iter(range(calls))
    async with anthropic.AsyncAnthropic(http_client=anthropic.DefaultAioHttpClient()) as client:

        async def work() -> None:
            for number in waiting:
                await client.messages.create(
                    model=model,
                    max_tokens=1024,
                    system=f"{system} {number}",
                    messages=[{"role": "user", "content": question}],
                )

        await asyncio.gather(*(work() for _ in range(64)))


asyncio.run(main(int(sys.argv[1]), *sys.argv[2:]))
