"""The log of the commands that serve."""

import logging


def log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", level=logging.WARNING)
    ours = logging.getLogger("plainweb")
    ours.setLevel(logging.INFO)
    # mitmproxy adds a handler to the root that turns each line into a hook.
    ours.handlers, ours.propagate = list(logging.root.handlers), False
