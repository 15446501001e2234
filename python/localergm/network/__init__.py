"""Networks, and the ways in and out of them."""

from localergm.network.network import Network as Network
from localergm.network.network import require_network as require_network
from localergm.network.readers import read_network as read_network
