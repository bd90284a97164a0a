from argparse import ArgumentParser
from itertools import chain
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from cerebro_site import database
from cerebro_site.errors import SetupError
from cerebro_site.postgres.binaries import program
from governance.screening.entailment import ENTAILMENT
from memories.search import deep, embedders


class Command(BaseCommand):
    help = "Downloads all that a first start would, for an image or a machine with no network."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--models-only", action="store_true", help="leave out the embedded PostgreSQL")

    def handle(self, *args: Any, models_only: bool, **options: Any) -> None:
        try:
            embedders.load(embedders.Source.configured(), download=True)
        except embedders.ModelUnavailable as error:
            raise SetupError(error) from error
        for failure in chain(deep.RERANKER.fetch(), ENTAILMENT.fetch()):
            raise SetupError(failure)
        self.stdout.write(f"Models are in {settings.MODEL_FOLDER}")
        if database.is_embedded() and not models_only:
            self.stdout.write(f"PostgreSQL is in {program('postgres').parents[2]}")
