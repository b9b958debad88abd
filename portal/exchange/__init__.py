"""The exchange: members offer their own clips, and license each other's."""
