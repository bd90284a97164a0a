"""The worker's embedding alone, without the followers that review memories. Runs as a process too."""

import sys

import django


def embed_for(organization_id):
    from ledger import followers

    followers.create_cursors()
    followers.catch_up("embedding", organization_id)


def embed(world):
    embed_for(world.organization.pk)


if __name__ == "__main__":
    django.setup()
    embed_for(sys.argv[1])
