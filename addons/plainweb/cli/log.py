"""The log of the commands that serve."""

import logging


def log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", level=logging.WARNING)
    logging.getLogger("plainweb").setLevel(logging.INFO)
