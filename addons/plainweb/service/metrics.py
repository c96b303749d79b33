"""What `/metrics` reports. No label holds anything that a client or a page chose."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from plainweb.errors import PlainwebError
from plainweb.service.conversion import Converted
from plainweb.service.converter import Converter
from plainweb.service.failures import status_of
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source

# Rules come and go without a restart. Past this many names, the rest count as `other`.
MAX_RULES = 200

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)
REQUESTS = Counter("plainweb_requests", "Requests and tunnels, by their token's name", ["client"], registry=REGISTRY)
REDIS_FAILURES = Counter("plainweb_redis_failures", "Times that Redis failed or was slow", registry=REGISTRY)
_PAGES = Counter("plainweb_pages", "Pages served", ["rule", "outcome"], registry=REGISTRY)
_ERRORS = Counter("plainweb_errors", "The gateway's own errors and refusals", ["status"], registry=REGISTRY)
_STAGES = Histogram("plainweb_stage_seconds", "Time of each stage of a page", ["stage"], registry=REGISTRY)
_CACHES = Counter(
    "plainweb_cache_lookups", "Pages served, by what each cache did", ["cache", "result"], registry=REGISTRY
)
_TOKENS = Counter("plainweb_tokens_served", "Tokens of Markdown served", registry=REGISTRY)
_SAVED = Counter("plainweb_tokens_saved", "Tokens saved on pages served whole, estimated", registry=REGISTRY)
_QUEUE = Gauge("plainweb_queue_length", "Conversions that wait for a worker", registry=REGISTRY)

_rules: set[str] = set()


def measure(converter: Converter) -> None:
    converter.observers.append(_count_page)
    converter.timers.append(_time_stages)
    _QUEUE.set_function(lambda: converter.queue_length)


def count_error(error: PlainwebError) -> None:
    _ERRORS.labels(status_of(error)).inc()


def rule_label(rule: str | None) -> str:
    if rule and len(_rules) < MAX_RULES:
        _rules.add(rule)
    return "none" if not rule else rule if rule in _rules else "other"


def _count_page(source: Source, _: Ask, converted: Converted) -> None:
    outcome = "origin-error" if source.status >= 400 else next(iter(converted.notices), "ok")
    _PAGES.labels(rule_label(converted.rule), outcome).inc()
    _CACHES.labels("origin", "hit" if source.cache_status.startswith("hit") else "miss").inc()
    _CACHES.labels("conversion", "hit" if converted.reused else "miss").inc()
    _TOKENS.inc(converted.tokens)
    if not converted.excerpt:
        _SAVED.inc(max(0, converted.original_tokens - converted.tokens))


def _time_stages(timings: Mapping[str, float]) -> None:
    for stage, seconds in timings.items():
        _STAGES.labels(stage).observe(seconds)
