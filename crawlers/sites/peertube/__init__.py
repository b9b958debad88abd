"""PeerTube, read through any instance's open API."""
