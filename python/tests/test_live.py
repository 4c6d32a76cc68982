import asyncio
import gzip
import os
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
from conftest import deploy, outcome

from grace_protocol import GraceError, Witnesses, aopen_registry, open_registry

LABEL = "dev/task/support:production"
INPUTS = {"shop": "Acme", "turns": []}


class Bench:
    """A host, and a clock that moves only when it is told to."""

    def __init__(self, host, story):
        self.host, self.root, self.time = host, story.root, time.time()
        host.files = story.first

    def open(self, **options):
        usual = {"root": self.root, "now": lambda: self.time, "patience": 60, "timeout": 60}
        return open_registry(self.host.url, **usual | options)

    def later(self, files, seconds=61):
        self.host.files, self.time = files, self.time + seconds


@pytest.fixture
def bench(serve, story):
    return Bench(serve(), story)


def got(registry, reference=LABEL):
    """The version, marked if it is stale, or the code of the refusal."""
    receipt = outcome(lambda: registry.get(reference).receipt)
    if isinstance(receipt, str):
        return receipt
    return receipt["uri"].split("@")[1] + (" stale" if receipt.get("stale") else "")


def without(files, text):
    return {path: data for path, data in files.items() if text not in data}


def test_it_asks_once_in_each_interval_and_follows_a_label(bench, story):
    registry = bench.open()
    assert got(registry) == "1.0.0"
    bench.host.requests.clear()
    bench.later(story.first, 59)
    assert (got(registry), bench.host.requests) == ("1.0.0", [])
    bench.later(story.first)
    assert (got(registry), [one.path for one in bench.host.requests]) == ("1.0.0", ["/checkpoint"])
    bench.later(story.moved)
    assert got(registry) == "1.0.1"


def test_an_outage_is_bridged_until_max_stale(bench, story):
    registry = bench.open(max_stale=3600)
    registry.get(LABEL)
    bench.later({})
    assert (got(registry), got(registry, "core/rule/tone")) == ("1.0.0 stale", "unreachable")
    bench.later({}, 3600)
    assert got(registry) == "unreachable"
    bench.later(story.moved)
    assert got(registry) == "1.0.1"


def test_a_stale_answer_still_expires(bench):
    registry = bench.open(max_age=3600)
    registry.get(LABEL)
    bench.later({}, 3601)
    assert got(registry) == "unreachable"


def test_a_silent_host_is_not_waited_for(bench, story):
    registry, release = bench.open(patience=0.01), threading.Event()
    registry.get(LABEL)
    bench.later(story.moved)
    bench.host.answer = lambda handler: not release.wait()
    assert got(registry) == "1.0.0 stale"
    # Were the patience to run out just as the answer comes, that too would be served as stale.
    registry._settings = replace(registry._settings, patience=60)
    release.set()
    while (answer := got(registry)) == "1.0.0 stale":
        pass
    assert answer == "1.0.1"


def test_a_false_answer_is_an_error_unless_the_caller_stays_up(bench, story):
    causes = []
    bench.later(story.moved)
    strict, lenient = bench.open(), bench.open(stay_up=lambda one: causes.append(one) or 1 / 0)
    assert (got(strict), got(lenient)) == ("1.0.1", "1.0.1")
    bench.later(story.first)
    assert (got(strict), got(lenient)) == ("rollback", "1.0.1 stale")
    assert [cause.code for cause in causes] == ["rollback"]


def test_opening_and_refreshing_try_a_lagging_host_again(bench, story, tmp_path):
    bench.later(story.moved)
    registry = bench.open(cache=tmp_path)
    older = []
    bench.host.answer = lambda one: older and one.reply(200, older.pop())
    for ask in (registry.refresh, lambda: bench.open(cache=tmp_path)):
        older.append(story.first["checkpoint"])
        ask()
        assert (older, got(registry)) == ([], "1.0.1")
    bench.later(story.first)
    assert outcome(registry.refresh) == "rollback"


def zipped(handler, data, length=None):
    return handler.reply(200, gzip.compress(data)[:length], content_encoding="gzip")


def test_a_host_may_store_its_files_compressed(bench, story):
    bench.host.answer = lambda one: zipped(one, story.first[one.path[1:]])
    assert got(bench.open()) == "1.0.0"


def test_a_fork_outlasts_an_outage_and_stay_up(bench, story):
    bench.later(story.back)
    registry = bench.open(stay_up=lambda cause: None)
    registry.get(LABEL)
    for files, expected in [(story.fork, "forked-log"), ({}, "forked-log"), (story.back, "1.0.0")]:
        bench.later(files)
        assert got(registry) == expected


def test_a_kept_unit_stops_with_what_it_pins(bench, story):
    registry = bench.open()
    unit = registry.get(LABEL)
    bench.later(story.revoked)
    registry.refresh()
    assert outcome(lambda: unit.render(INPUTS)) == "revoked"
    bench.later({})
    assert got(registry) == "unreachable"


def test_withholding_a_proof_keeps_no_unit_alive(bench, story):
    bench.later(story.moved)
    rolled_back, pinned = bench.open(), bench.open()
    assert (got(rolled_back), got(pinned, "dev/task/support@1.0.1")) == ("1.0.1", "1.0.1")
    bench.later(without(story.back, b'"move":3'))
    assert got(rolled_back) == "unreachable"
    bench.later(without(story.revoked, b'"to":"tombstoned"'))
    assert got(pinned, "dev/task/support@1.0.1") == "unreachable"


def test_a_newer_version_that_is_missing_leaves_the_last_answer(bench, story):
    registry = bench.open()
    registry.get(LABEL)
    bench.later(without(story.moved, b"the shop"))
    assert got(registry) == "1.0.0 stale"


def test_a_cache_starts_a_process_in_an_outage_and_is_not_trusted(bench, story, tmp_path):
    bench.open(cache=tmp_path).get(LABEL)
    bench.later({})
    assert outcome(bench.open) == "unreachable"
    assert got(bench.open(cache=tmp_path)) == "1.0.0 stale"
    for path in (tmp_path / "objects").rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"Be kind", b"Be rude"))
    assert got(bench.open(cache=tmp_path)) == "unreachable"
    bench.later(story.first)
    assert bench.open(cache=tmp_path).get(LABEL).render(INPUTS).messages[0]["content"] == (
        "Always: Be kind."
    )


def test_a_cache_that_cannot_be_written_is_passed_over(bench, tmp_path):
    (tmp_path / "file").touch()
    assert got(bench.open(cache=tmp_path / "file")) == "1.0.0"


def test_without_a_root_the_first_one_stays(bench, story, tmp_path):
    assert bench.open(root=None, cache=tmp_path).get(LABEL).receipt["pinned"] is False
    bench.later(story.second)
    assert outcome(lambda: bench.open(root=None, cache=tmp_path)) == "wrong-root"


def test_missing_cosignatures_are_an_outage(bench, story):
    bench.later(story.witnessed)
    registry = bench.open(witnesses=Witnesses([story.witness]))
    assert got(registry) == "1.0.0"
    bench.later(story.moved)
    assert (got(registry), got(registry, "core/rule/tone")) == ("1.0.0 stale", "not-witnessed")


def test_a_failing_host_is_asked_less_and_less(bench):
    registry = bench.open()
    bench.later({})
    bench.host.requests.clear()
    assert {got(registry) for _ in range(20)} == {"unreachable"}
    assert len(bench.host.requests) == 4


def test_retry_after_is_heeded(bench, story):
    registry = bench.open()
    bench.host.requests.clear()
    bench.host.answer = lambda handler: handler.reply(429, retry_after=100)
    for _ in range(2):
        bench.later(story.first)
        assert got(registry) == "unreachable"
    assert len(bench.host.requests) == 1


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (lambda one: one.reply(200, b"grace", content_length=300), "unreachable"),
        (lambda one: one.reply(200, b"\n<!DOCTYPE html>"), "unreachable"),
        (lambda one: one.reply(200, bytes(9 * 2**20)), "too-large"),
        (lambda one: zipped(one, bytes(9 * 2**20)), "too-large"),
        (lambda one: zipped(one, b"grace", 12), "unreachable"),
        (lambda one: one.reply(200, b"grace", content_encoding="gzip"), "unreachable"),
        (lambda one: one.reply(200, b"\xff\xfe"), "tampered"),
    ],
)
def test_what_is_no_checkpoint_is_refused_by_name(bench, reply, code):
    bench.host.answer = reply
    assert outcome(bench.open) == code


def test_headers_stay_with_their_origin(bench, serve, story):
    other = serve()
    other.files = story.first
    bench.host.answer = lambda one: one.reply(302, location=other.url + one.path)
    assert got(bench.open(headers={"Authorization": "Bearer x"})) == "1.0.0"
    assert {one.headers["authorization"] for one in bench.host.requests} == {"Bearer x"}
    assert {one.headers["authorization"] for one in other.requests} == {None}


def test_threads_share_each_fetch(bench, story):
    registry = bench.open()
    bench.later(story.moved)
    bench.host.requests.clear()
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(lambda _: got(registry), range(200))) == {"1.0.1"}
    paths = [one.path for one in bench.host.requests]
    assert len(paths) == len(set(paths))


def test_a_child_that_is_forked_during_a_request_goes_on(bench, story):
    registry, asked, release = bench.open(), threading.Event(), threading.Event()
    bench.later(story.moved)
    bench.host.answer = lambda handler: not (asked.is_set() or asked.set() or release.wait())
    with ThreadPoolExecutor(1) as pool:
        parent = pool.submit(got, registry)
        asked.wait()
        if (child := os.fork()) == 0:
            threading.Timer(60, os._exit, [2]).start()
            os._exit(0 if got(registry) == "1.0.1" else 1)
        status = os.waitpid(child, 0)[1]
        release.set()
        assert (status, parent.result()) == (0, "1.0.1")


def test_async_calls_leave_the_loop_free(bench, story):
    async def main():
        registry = await aopen_registry(bench.host.url, root=story.root, timeout=60)
        release = threading.Event()
        bench.host.answer = lambda handler: not release.wait()
        asyncio.get_running_loop().call_later(0.01, release.set)
        return await registry.aget(LABEL)

    assert asyncio.run(main()).uri == "stratt://dev/task/support@1.0.0"


def test_a_caller_cannot_change_what_others_get(story, tmp_path):
    unit = open_registry(deploy(tmp_path, story.first), root=story.root).get(LABEL)
    before = repr((unit.render(INPUTS), unit.request("openai", INPUTS), unit.unit))
    unit.unit["tools"].clear()
    unit.request("openai", INPUTS)["tools"][0]["function"].clear()
    unit.render(INPUTS).messages[0].clear()
    unit.render(INPUTS).receipt.clear()
    assert repr((unit.render(INPUTS), unit.request("openai", INPUTS), unit.unit)) == before


@pytest.mark.parametrize("value", [date.min, b"", {1: 2}, {1}, float("nan"), 2**53 + 1, 10**400])
def test_a_value_that_json_cannot_carry_is_refused(bench, value):
    inputs = INPUTS | {"turns": [{"role": "user", "content": "", "x": value}]}
    assert outcome(lambda: bench.open().get(LABEL).render(inputs)) == "wrong-input"


def test_an_outside_dialect_is_refused_by_name(bench):
    with pytest.raises(GraceError, match="no-renderer: .* jinja") as refusal:
        bench.open().get("dev/task/outside").render()
    assert pickle.loads(pickle.dumps(refusal.value)).code == "no-renderer"


@pytest.mark.parametrize(
    "options",
    [{"root": "blake3:…"}, {"max_age": float("nan")}, {"since": "7"}, {"headers": {"a": "b\nc"}}],
)
def test_a_wrong_option_is_named(bench, options):
    assert outcome(lambda: bench.open(**options)) == "bad-option"
