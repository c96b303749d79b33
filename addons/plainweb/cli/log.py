"""The log of the commands that serve."""

import json
import logging
from datetime import UTC, datetime

from plainweb.settings import Settings


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        return json.dumps(line | ({"exception": self.formatException(record.exc_info)} if record.exc_info else {}))


def _without_mitmproxys_flags(record: logging.LogRecord) -> bool:
    """For a port in use it advises `--mode`, which plainweb does not have, and then logs an empty line."""
    record.msg, record.args = record.getMessage().partition("\nTry specifying")[0], None
    return bool(record.msg)


def log_to(handler: logging.Handler, settings: Settings) -> None:
    as_json = settings.log_format == "json"
    handler.setFormatter(_JsonLines() if as_json else logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("plainweb").setLevel(logging.INFO)
    logging.getLogger("mitmproxy.addons.proxyserver").addFilter(_without_mitmproxys_flags)


def log_to_stderr(settings: Settings) -> None:
    log_to(logging.StreamHandler(), settings)
    ours = logging.getLogger("plainweb")
    # mitmproxy adds a handler to the root that turns each line into a hook.
    ours.handlers, ours.propagate = list(logging.root.handlers), False
