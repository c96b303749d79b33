"""Code blocks, exactly as their author typed them."""

from plainweb.extract.code.listings import Listings, read_code
from plainweb.extract.code.readers import RECOGNISERS, read_listing, read_styled

__all__ = ["RECOGNISERS", "Listings", "read_code", "read_listing", "read_styled"]
