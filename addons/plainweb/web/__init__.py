"""The web app at the gateway's own address."""
