"""plainweb inside a stock mitmproxy: mitmdump -s addons/gateway.py --set plainweb_hosts=example.org"""

from plainweb.proxy.script import Plainweb

addons = [Plainweb()]
