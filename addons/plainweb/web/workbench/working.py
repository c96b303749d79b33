"""What can be done with an open page: see it, try a rule on it, pick from it, and save."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Request, Response
from fastapi.responses import RedirectResponse

from plainweb.service.authoring import saving
from plainweb.service.authoring.editing import Action
from plainweb.service.converter import Converter
from plainweb.service.fetching import parse_url
from plainweb.web.workbench import jobs
from plainweb.web.workbench.benches import Benches
from plainweb.web.workbench.loads import LOAD_HEADERS, MAX_LOAD_BYTES, as_load
from plainweb.web.workbench.turns import Turns

MAX_RULE_CHARS = 1_000_000
MAX_SELECTOR_CHARS = 10_000

Text = Annotated[str, Body(embed=True, max_length=MAX_RULE_CHARS)]
Selector = Annotated[str, Body(embed=True, max_length=MAX_SELECTOR_CHARS)]


def add_routes(routes: APIRouter, converter: Converter, benches: Benches) -> None:
    async def fetch_load(url: str) -> tuple[bytes, str]:
        return await converter.run(as_load, await converter.visitor.fetch_asset(parse_url(url), MAX_LOAD_BYTES))

    turns = Turns(fetch_load)
    one_save_at_a_time = asyncio.Lock()

    @routes.get("/workbench/pages/{key}/preview")
    async def preview(request: Request, key: str) -> Response:
        styled, loader = "plain" not in request.query_params, f"{request.url.netloc}/workbench/pages/{key}/load"
        html, policy = await converter.run(jobs.preview, benches[key], loader, styled)
        return Response(html, media_type="text/html", headers={"Content-Security-Policy": policy})

    @routes.get("/workbench/pages/{key}/load")
    async def load(url: str, turn: int = 0) -> Response:
        if (loaded := await turns.take(url, turn)) is None:
            return RedirectResponse(f"load?{urlencode({'url': url, 'turn': turn + 1})}")
        body, media_type = loaded
        return Response(body, media_type=media_type, headers=LOAD_HEADERS)

    @routes.post("/workbench/pages/{key}/try")
    async def try_rule(key: str, text: Text) -> Response:
        return Response(await converter.run(jobs.try_rule, benches[key], text), media_type="application/json")

    @routes.post("/workbench/pages/{key}/propose")
    async def propose(key: str, element: Annotated[int, Body(embed=True, ge=0)]) -> list[dict[str, Any]]:
        return await converter.run(jobs.propose, benches[key], element)

    @routes.post("/workbench/pages/{key}/match")
    async def match(key: str, selector: Selector) -> dict[str, Any]:
        return await converter.run(jobs.match, benches[key], selector)

    @routes.post("/workbench/pages/{key}/pick")
    async def pick(
        key: str,
        text: Text,
        selector: Selector,
        action: Annotated[Action, Body()],
        replaces: Annotated[str | None, Body()] = None,
    ) -> dict[str, str]:
        return {"text": await converter.run(jobs.pick, benches[key], text, action, selector, replaces)}

    @routes.post("/workbench/pages/{key}/suggest")
    async def suggest(key: str, text: Text) -> dict[str, str]:
        return {"text": await converter.run(jobs.suggest, benches[key], text)}

    @routes.post("/workbench/pages/{key}/save")
    async def save(key: str, text: Text) -> dict[str, Any]:
        async with one_save_at_a_time:
            bench = benches[key]
            plan = await converter.run(jobs.prepare_save, bench, text)
            # Not in a worker, which might be killed between the two files.
            file = await asyncio.to_thread(saving.save, bench.folders, plan.path, plan.text, plan.fixture, bench.file)
            benches[key] = replace(bench, file=file, test=plan.test)
        return {"text": plan.text, "file": str(file.path)}

    @routes.post("/workbench/pages/{key}/test")
    async def test(key: str, text: Text) -> dict[str, Any]:
        count, failures = await converter.run(jobs.run_tests, benches[key], text)
        return {"count": count, "failures": failures}

    @routes.post("/workbench/pages/{key}/reload")
    async def reload(key: str) -> dict[str, str | None]:
        """Take up the file as it is now. Where it has gone, the rule counts as a new one."""
        bench = benches[key]
        file = await asyncio.to_thread(saving.read_file, bench.file.path) if bench.file else None
        answer = {"text": file.text if file else None, "file": str(file.path) if file else None}
        benches[key] = replace(bench, file=file)
        return answer
