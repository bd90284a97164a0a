from ledger.models import Access
from tests.cast import RULE


def test_says_who_was_given_which_versions_and_keeps_no_query(world):
    rule = world.steward.save("Never share customer data.", domain="global", knowledge_type_id=RULE)
    mid = world.writer.save("The depot is in Lyon.")
    world.writer.call("update", mid=mid, content="The depot is in Lille.")
    world.writer.save("The depot is in Porto.", domain="south")
    reader, log = world.reader, Access.objects.filter(organization_id=world.organization.pk)
    reader.get("status")
    seq = world.ledger.seq

    def logged(action, response):
        assert response.status_code == 200
        rows = list(log.filter(action=action))
        assert {(row.user_id, row.credential_id, row.channel) for row in rows} == {
            (reader.user.pk, reader.user.tokens.get().pk, "rest")
        }
        assert "zintrovak" not in str(list(log.values()))
        log.delete()
        return sorted((row.subject, row.version, row.with_content) for row in rows)

    whole, listed = (sorted([(rule, 1, True), (mid, 2, with_content)]) for with_content in (True, False))
    assert logged("init", reader.post("init")) == listed
    assert logged("load", reader.post("load", mode="list")) == listed
    assert logged("load", reader.post("load", mid=mid)) == whole
    assert logged("load", reader.post("load", query="depot zintrovak")) == whole
    assert logged("search", reader.post("search", query="depot in Lille zintrovak")) == whole
    assert logged("history", reader.get(f"memories/{mid}/history")) == [(mid, 1, True), (mid, 2, True)]
    assert world.ledger.seq == seq
