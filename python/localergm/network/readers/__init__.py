"""Read networks from files."""

from localergm.network.readers.read import read_network as read_network
