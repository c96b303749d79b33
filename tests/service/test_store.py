import asyncio
import random

from plainweb.service.store import MemoryStore, pack, unpack


def test_the_store_stays_within_its_bytes_and_keeps_what_is_in_use():
    async def main():
        store = MemoryStore(50_000)
        for number in range(100):
            await store.set(str(number), bytes(5000), 60)
            assert await store.get("0")
        await store.set("99", bytes(60_000), 60)
        return [number for number in range(100) if await store.get(str(number))]

    assert asyncio.run(main()) == [0, *range(92, 99)]


def test_entries_come_back_as_they_went_in():
    chance = random.Random(2)
    for _ in range(100):
        head = {"text": "".join(chance.choices('\n"é\udc80\\', k=5))}
        bodies = [chance.randbytes(chance.randrange(300)) for _ in range(chance.randrange(4))]
        assert unpack(pack(head, *bodies)) == (head, bodies)
