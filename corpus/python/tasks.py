#### results, names and contexts
import asyncio, contextvars

who = contextvars.ContextVar("who", default="nobody")


async def work(name):
    before = who.get()
    who.set(name)
    await asyncio.sleep(0.001)
    await asyncio.sleep(0)
    return before, who.get(), asyncio.current_task().get_name()


async def main():
    who.set("main")
    tasks = [asyncio.create_task(work("a")), asyncio.create_task(work("b"), name=7)]
    print(len(asyncio.all_tasks()), await asyncio.gather(*tasks), len(asyncio.all_tasks()))
    eager = asyncio.Task(asyncio.sleep(0, (1, 2)), loop=asyncio.get_running_loop(), eager_start=True)
    print(eager.done(), await eager, asyncio.current_task().get_name(), tasks[0].get_context()[who])


asyncio.run(main())

#### cancelling
import asyncio


async def stubborn():
    try:
        await asyncio.Future()
    except asyncio.CancelledError as error:
        task = asyncio.current_task()
        print(error.args, task.cancelling(), task.uncancel())
    async with asyncio.timeout(0.001):
        await asyncio.Event().wait()


async def main():
    early, late = asyncio.create_task(asyncio.sleep(9)), asyncio.create_task(stubborn())
    early.cancel("before its start")
    await asyncio.sleep(0)
    late.cancel("while it waits")
    print(await asyncio.gather(early, late, return_exceptions=True), early.cancelled(), late.cancelled(), late.cancel())
    future = asyncio.Future()
    future.cancel("first")
    future._cancel_message = "second"
    print(repr(future._make_cancelled_error()), future)


asyncio.run(main())

#### a mistake is thrown into its coroutine
import asyncio, re, types


@types.coroutine
def give(thing):
    yield thing


async def main():
    stranger = asyncio.new_event_loop()
    for thing in (
        give(5),
        give(asyncio.Future()),
        asyncio.current_task(),
        stranger.create_future(),
        give(it for it in ()),
    ):
        try:
            await thing
        except RuntimeError as error:
            print(re.sub("<.*>", "…", str(error)))
    stranger.close()


asyncio.run(main())

#### callbacks and what nobody saw
import asyncio, gc


async def fail():
    raise KeyError(1)


async def main():
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda _, report: print(report["message"], repr(report.get("exception"))))
    future = loop.create_future()
    for callback in print, lambda it: print("called", it.exception().__cause__.args), print:
        future.add_done_callback(callback)
    print(future.remove_done_callback(print))
    for action in future.result, lambda: future.set_exception(StopIteration(3)), lambda: future.set_exception(1):
        try:
            action()
        except asyncio.InvalidStateError as error:
            print(error)
    loop.create_task(fail()), loop.create_task(asyncio.Event().wait())
    await asyncio.sleep(0)
    gc.collect()


asyncio.run(main())

#### select takes numbers and files
import os, select

reader, writer = os.pipe()
file = open(reader, "rb")
print(select.select({reader}, [], [], 0), select.select([file], (writer,), [])[1] == [writer])
os.write(writer, b"x")
print(select.select(iter([file, reader]), [], [], None) == ([file, reader], [], []))
for arguments in ([-1], [], []), (["1"], [], []), ([], [], [], -1), ([99], [], [], 0):
    try:
        select.select(*arguments)
    except (OSError, TypeError, ValueError) as error:
        print(repr(error))
