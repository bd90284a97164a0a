import os

from cerebro_site import home
from cerebro_site.demo import story
from domains.models import Organization
from governance.models import Cause, Erasure, Hold, Review
from ledger.models import Entry, Ledger
from memories.models import Memory
from tests.ledger.walking import end_of


def test_the_demo_has_something_in_every_queue_and_is_invented_once(db, client):
    story.start()
    company = Organization.objects.get(slug="demo")
    ours = {"organization": company}
    count = Memory.objects.filter(**ours).count()

    assert "invented" in company.name
    assert set(Review.objects.filter(**ours, resolution="").values_list("cause", flat=True)) == set(Cause)
    assert Review.objects.filter(**ours, resolution="automatic").count() == 1
    assert Erasure.objects.filter(**ours).exists()
    assert Hold.objects.filter(**ours).exists()
    entries = Entry.objects.filter(organization_id=company.pk).order_by("seq")
    assert end_of(entries)[1] == Ledger.objects.get(pk=company.pk).chain

    again = story.start()
    assert Memory.objects.filter(**ours).count() == count
    assert (
        client.get("/api/v1/status/", headers={"Authorization": f"Bearer {again.token}"}).status_code == 200
    )


def test_the_demo_leaves_the_real_store_alone(monkeypatch, tmp_path):
    real = {"CEREBRO_HOME": str(tmp_path / "real"), "DATABASE_URL": "postgresql:///real"}
    monkeypatch.setattr(os, "environ", real)
    home.switch_to_demo()

    assert home.data_folder() == tmp_path / "real-demo"
    assert "DATABASE_URL" not in os.environ
